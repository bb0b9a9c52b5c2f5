"""The page, in headless Chromium at a phone's size. With PDBENCH_SCREENSHOTS=DIR it also saves what it sees."""

import base64
import io
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from playwright.sync_api import expect, sync_playwright
from scipy.io import wavfile

import pdbench
from tests.audio.voices import clipped, speech
from tests.deploy.services import TOKEN, serving
from tests.deploy.voices import vowel, wav

CHROMIUM = shutil.which("chromium")
FLAGS = (
    "--disable-background-networking --disable-component-update --disable-sync --disable-quic --no-first-run"
)
PHONE = {
    "viewport": {"width": 375, "height": 740},
    "device_scale_factor": 2,
    "is_mobile": True,
    "has_touch": True,
}
SPY = """
const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices), send = window.fetch;
navigator.mediaDevices.getUserMedia = async (wanted) => {
  const stream = await ask(wanted);
  window.track = stream.getAudioTracks()[0];
  window.settings = track.getSettings();
  return stream;
};
window.fetch = (path, options) => { window.sent = options.body; return send(path, options); };
"""
SENT = """() => new Promise((done) => {
  const reader = new FileReader();
  reader.onload = () => done(reader.result);
  reader.readAsDataURL(sent);
})"""

pytestmark = [pytest.mark.slow, pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")]


@pytest.fixture
def phone(tmp_path):
    """Opens the page with a sound as the microphone. It must raise no error, and ask nothing of another site."""

    @contextmanager
    def visit(url, sound=None, allowed=True, **options):
        flags, faults = [*FLAGS.split(), "--use-fake-device-for-media-stream", "--no-proxy-server"], []
        flags.append("--host-resolver-rules=MAP phone.test 127.0.0.1")
        flags.append("--use-fake-ui-for-media-stream" if allowed else "--deny-permission-prompts")
        if sound is not None:
            (tmp_path / "microphone.wav").write_bytes(wav(sound, 48_000))
            flags.append(f"--use-file-for-fake-audio-capture={tmp_path / 'microphone.wav'}")
        with sync_playwright() as playwright:
            # A profile on disk, since Chromium installs nothing from a private window.
            context = playwright.chromium.launch_persistent_context(
                tmp_path / "profile", executable_path=CHROMIUM, args=flags, **PHONE, **options
            )
            page = context.new_page()
            page.on("pageerror", lambda error: faults.append(str(error)))
            page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
            page.on("request", lambda request: request.url.startswith(url) or faults.append(request.url))
            page.goto(url)
            yield page
            context.close()
        assert faults == []

    return visit


def look(page, name):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    if folder := os.environ.get("PDBENCH_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def test_record_send_and_see_the_result(phone, audio_service, listener):
    model = pdbench.load_model(listener)
    with phone(audio_service.url, vowel(12, 48_000, pitch=150)) as page:
        expect(page.locator("#record")).to_be_visible()
        assert (
            page.context.new_cdp_session(page).send("Page.getInstallabilityErrors")["installabilityErrors"]
            == []
        )
        look(page, "start")
        page.evaluate(f"() => {{{SPY}}}")
        page.tap("#record")
        expect(page.locator("#record")).to_have_text("3", timeout=10_000)
        assert int(page.get_attribute("#level", "aria-valuenow")) > 50
        look(page, "recording")
        expect(page.locator("#result")).to_contain_text("This is not a diagnosis.")
        expect(page.locator("#result")).to_be_visible(timeout=20_000)
        look(page, "result")

        settings = page.evaluate("settings")
        assert [settings[name] for name in ("echoCancellation", "noiseSuppression", "autoGainControl")] == [
            False
        ] * 3
        assert page.evaluate("track.readyState") == "ended"
        sent = base64.b64decode(page.evaluate(SENT).partition(",")[2])
        rate, samples = wavfile.read(io.BytesIO(sent))
        assert len(samples) == 5 * rate
        prediction = model.predict(sent)
        assert prediction.rows.X[0, 0] == pytest.approx(150, abs=2)  # the mean pitch
        assert page.inner_text("#score") == f"{prediction.probability[0]:.2f}"
        for name in ("sensitivity", "specificity"):
            assert f"{name.capitalize()} {model.card.validation.scores[name].value:.0%}" in page.inner_text(
                "#tested"
            )


@pytest.mark.parametrize(
    ("allowed", "message"), [(True, "Nothing was heard"), (False, "microphone is blocked")]
)
def test_silence_and_a_denied_microphone(phone, audio_service, allowed, message):
    with phone(audio_service.url, np.zeros(48_000), allowed) as page:
        page.tap("#record")
        expect(page.get_by_role("alert")).to_contain_text(message, timeout=15_000)
        expect(page.locator("#record")).to_be_enabled()
        look(page, message.split()[-1])


def test_bad_sound_gets_its_cause_and_no_score(phone, audio_service):
    with phone(audio_service.url, np.tile(speech(48_000), 4)) as page:
        page.tap("#record")
        expect(page.get_by_role("alert")).to_contain_text("Speech: ", timeout=20_000)
        expect(page.locator("#result")).to_be_hidden()
        look(page, "speech")
        loud = wav(0.5 * clipped(vowel(), 4))
        page.set_input_files("#file", {"name": "a.wav", "mimeType": "audio/wav", "buffer": loud})
        expect(page.get_by_role("alert")).to_contain_text("Clipped: ")
        expect(page.locator("#result")).to_be_hidden()


def test_plain_http_with_a_token_still_takes_uploads(phone, listener):
    with (
        serving(listener, "--jobs", "1", PDBENCH_TOKEN=TOKEN) as service,
        phone(service.url.replace("127.0.0.1", "phone.test"), color_scheme="dark") as page,
    ):
        for token, message in (("wrong", "not the right one"), (TOKEN, "only over HTTPS")):
            page.fill("#token", token)
            page.keyboard.press("Enter")
            expect(page.get_by_role("alert")).to_contain_text(message)
            look(page, message.split()[-1])
        page.reload()
        expect(page.locator("#uploader")).to_be_visible()
        page.set_input_files(
            "#file", {"name": "a.wav", "mimeType": "audio/wav", "buffer": wav(vowel(pitch=450))}
        )
        expect(page.locator("#notes")).to_contain_text("far outside the training range")
        expect(page.locator("#far")).to_be_in_viewport()
        look(page, "upload")
        page.set_input_files("#file", {"name": "b.wav", "mimeType": "audio/wav", "buffer": b"junk"})
        expect(page.get_by_role("alert")).to_contain_text("Broken")
        expect(page.locator("#result")).to_be_hidden()


def test_a_table_and_its_text_stays_text(phone, forest, newcomers):
    markup = "<img src=x onerror=alert(1)>"
    table = newcomers.replace({"s000": markup}).to_csv().encode()
    with serving(forest, "--jobs", "1") as service, phone(service.url) as page:
        expect(page.locator("#upload-hint")).to_contain_text("cannot score a recording")
        expect(page.locator("#recorder")).to_be_hidden()
        page.set_input_files("#file", {"name": "new.csv", "mimeType": "text/csv", "buffer": table})
        expect(page.locator("tbody td:first-child")).to_have_text([markup, "s001", "s002", "s003"])
        look(page, "table")
