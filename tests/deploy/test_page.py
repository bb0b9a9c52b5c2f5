"""The page, in headless Chromium at a phone's size. With PDBENCH_SCREENSHOTS=DIR it also saves what it sees."""

import base64
import io
import os
import shutil
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from scipy.io import wavfile

import pdbench
from tests.audio.talkers import TASK_PATTERN, syllable_train, write_tasks
from tests.audio.voices import clipped, speech
from tests.cohorts import cohort, frame
from tests.deploy import studies
from tests.deploy.bundles import trained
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
            page.on(
                "request",
                lambda request: (
                    request.url.removeprefix("blob:").startswith(url) or faults.append(request.url)
                ),
            )
            page.goto(url)
            yield page
            context.close()
        assert faults == []

    return visit


def look(page, name):
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["viewport"]["width"]
    if folder := os.environ.get("PDBENCH_SCREENSHOTS"):
        page.screenshot(path=Path(folder, f"{name}.png"))


def upload(page, name, content):
    page.set_input_files("#file", {"name": name, "mimeType": "application/octet-stream", "buffer": content})


def saved(page, button):
    with page.expect_download() as download:
        page.tap(button)
    return Path(download.value.path()).read_bytes()


@pytest.fixture(scope="module")
def table_service(forest):
    with serving(forest, "--jobs", "1") as service:
        yield service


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
        page.tap("#forget")
        expect(page.locator("#unlock")).to_be_visible()
        expect(page.locator("#uploader")).to_be_hidden()
        assert page.evaluate("localStorage.length") == 0


def test_a_stalled_upload_can_be_cancelled_and_the_take_is_kept(phone, audio_service, listener):
    with phone(audio_service.url, vowel(12, 48_000, pitch=150)) as page:
        page.tap("#record")
        expect(page.locator("#record")).to_have_text("4", timeout=10_000)
        page.tap("#cancel")
        expect(page.locator("#record")).to_have_text("Record")
        expect(page.locator("#kept")).to_be_hidden()

        held = []
        page.route("**/predict/audio", lambda route: held.append(route))
        page.tap("#record")
        expect(page.locator("#progress")).to_contain_text("Scoring your recording", timeout=20_000)
        look(page, "stalled")
        page.tap("#cancel")
        expect(page.locator("#record")).to_be_enabled()
        take = saved(page, "#save-take")

        page.route("**/predict/audio", lambda route: route.abort())
        page.tap("#again")
        expect(page.get_by_role("alert")).to_contain_text("could not be reached")
        look(page, "failed")
        page.unroute_all()
        page.tap("#again")
        expect(page.locator("#result-title")).to_contain_text("Result for your recording of", timeout=20_000)
        assert page.inner_text("#score") == f"{pdbench.load_model(listener).predict(take).probability[0]:.2f}"


def test_a_service_that_never_answers_is_given_up(phone, table_service):
    with phone(table_service.url) as page:
        expect(page.locator("#uploader")).to_be_visible()
        page.clock.install()
        page.route("**/predict/table", lambda route: None)
        upload(page, "new.csv", b"a\n1\n")
        expect(page.locator("#cancel")).to_be_visible()
        page.clock.fast_forward(101_000)
        expect(page.get_by_role("alert")).to_contain_text("did not answer")
        expect(page.locator("#again")).to_be_visible()


def test_every_row_is_named_and_saved_and_the_sheet_and_subject_can_be_chosen(phone, table_service, forest):
    rows = frame(cohort(subjects=100, seed=2)).rename(columns={"patient": "who"})
    names = ["@x", 'Zoë; "a", b', *(f"take {number}" for number in range(298))]
    rows.insert(0, "take", names)
    with pd.ExcelWriter(book := io.BytesIO()) as writer:
        pd.DataFrame({"about": ["a study"]}).to_excel(writer, sheet_name="Notes", index=False)
        rows.to_excel(writer, sheet_name="Data", index=False)
    expected = pdbench.load_model(forest).predict(rows, subject="who")
    with phone(table_service.url) as page:
        upload(page, "study.xlsx", book.getvalue())
        expect(page.get_by_role("alert")).to_have_text("It has several sheets: 'Notes', 'Data'.")
        look(page, "sheets")
        page.get_by_label("Sheet").select_option("Data")
        expect(page.locator("tbody td:first-child")).to_have_text(names)
        expect(page.locator("#count")).to_have_text(
            "300 recordings, each scored alone. Scroll the table to see all of it."
        )
        expect(page.locator("#result-title")).to_have_text("Result for study.xlsx")
        expect(page.locator("#meaning")).to_contain_text("not the chance of having a disease")
        look(page, "rows")
        page.get_by_label("names the person").select_option("who")
        expect(page.locator("#count")).to_contain_text(
            "100 subjects, from 300 recordings, by the column “who”"
        )
        kept = pd.read_csv(io.BytesIO(saved(page, "#save")))
    assert list(kept["name"]) == ["'@x", *names[1:]]
    columns = ["row", "subject", "probability", "subject_probability", "above_threshold"]
    pd.testing.assert_frame_equal(kept[columns], expected.table[columns])
    assert kept["notice"].str.contains("not a diagnosis").all()


def test_messages_name_nothing_that_a_phone_lacks(phone, table_service):
    with phone(table_service.url) as page:
        for name, content, message in [
            (
                "note.txt",
                b"hello",
                "This is one line of text, and a table has a line of column names with rows below it.",
            ),
            ("old.csv", "é,b\n1,2\n".encode("cp1252"), "It is not plain utf-8 text. Save it as CSV UTF-8."),
            ("a.wav", wav(vowel()), "This is a recording, not a table. This model scores only tables."),
            ("a.aac", b"\xff\xf1`@\0", "This is a recording, not a table. This model scores only tables."),
            (
                "big.csv",
                bytes(9 * 2**20),
                "The file is larger than the 8 MB that the service takes. Split the table.",
            ),
        ]:
            upload(page, name, content)
            expect(page.locator("#kept-name")).to_have_text(f"There is no result for {name}.")
            expect(page.get_by_role("alert")).to_have_text(message)
            expect(page.locator("#again")).to_be_hidden()


def test_no_better_than_chance_is_said_beside_the_score(phone, newcomers, tmp_path):
    trained(cohort(signal=0), "logistic", output=tmp_path / "model")
    with serving(tmp_path / "model", "--jobs", "1") as service, phone(service.url) as page:
        upload(page, "one.csv", newcomers[:1].to_csv(index=False).encode())
        expect(page.locator("#result-title")).to_have_text("Result for s000 in one.csv")
        expect(page.get_by_text("could not be told from chance").first).to_be_in_viewport(ratio=1)
        expect(page.locator("#score")).to_be_in_viewport(ratio=1)
        look(page, "chance")


@pytest.mark.parametrize("target", ["multiclass", "continuous"])
def test_other_targets_and_cases(phone, target, tmp_path):
    rows = studies.table(target, visits=3, signal=0)
    model = trained(studies.dataset(target, rows, case="visit"), "knn", output=tmp_path / "model")
    expected = model.predict(rows).cases
    last = expected.iloc[:, -1]
    shown = list(last) if target == "multiclass" else [f"{value:.0f}" for value in last]
    with serving(tmp_path / "model", "--jobs", "1") as service, phone(service.url) as page:
        upload(page, "all.csv", rows.to_csv().encode())
        expect(page.locator("tbody td:first-child")).to_have_text(
            list(expected["subject"] + ", " + expected["case"])
        )
        expect(page.locator("tbody td:nth-child(2)")).to_have_text(shown)
        look(page, f"{target}-table")
        upload(page, "one.csv", rows[:2].to_csv().encode())
        expect(page.locator("#score")).to_have_text(shown[0])
        expect(page.locator("#cautions li")).to_have_text(model.card.cautions())
        expect(page.locator("#score")).to_be_in_viewport()
        look(page, target)


def test_it_asks_for_the_covariates_and_names_the_missing_one(phone, asker):
    with serving(asker, "--jobs", "1") as service, phone(service.url) as page:
        expect(page.locator("#speaker label")).to_have_count(2)
        page.get_by_label("age").fill("old")
        page.tap("#record")
        expect(page.get_by_role("alert")).to_contain_text("needs the speaker's sex")
        look(page, "covariates")
        page.get_by_label("sex").select_option("M")
        upload(page, "a.wav", wav(vowel()))
        expect(page.get_by_role("alert")).to_contain_text("'old' cannot be used. Give a number, 55 to 66")
        page.get_by_label("age").fill("61")
        page.tap("#again")
        expect(page.locator("#result-title")).to_have_text(
            "Result for a.wav, with age 61, sex M", timeout=20_000
        )
        kept = pd.read_csv(io.BytesIO(saved(page, "#save")))
    expected = pdbench.load_model(asker).predict(wav(vowel()), covariates={"age": 61, "sex": "M"})
    assert list(kept["probability"]) == pytest.approx(expected.probability)


def test_a_table_and_its_text_stays_text(phone, table_service, newcomers):
    markup = "<img src=x onerror=alert(1)>"
    table = newcomers.replace({"s000": markup}).to_csv().encode()
    with phone(table_service.url) as page:
        expect(page.locator("#upload-hint")).to_contain_text("cannot score a recording")
        expect(page.locator("#recorder")).to_be_hidden()
        page.set_input_files("#file", {"name": "new.csv", "mimeType": "text/csv", "buffer": table})
        expect(page.locator("tbody td:first-child")).to_have_text([markup, "s001", "s002", "s003"])
        look(page, "table")


def test_each_task_is_asked_for_and_the_recordings_are_combined(phone, tmp_path):
    folder = write_tasks(tmp_path / "voices", 8, {"pataka": "pataka", "reading": "reading"})
    dataset = {"path": folder, "pattern": TASK_PATTERN, "positive": "PD"}
    model = trained(dataset, "logistic", ["standard"], tmp_path / "model")
    microphone = syllable_train(seconds=9, rate=48_000).samples
    with serving(tmp_path / "model", "--jobs", "1") as service, phone(service.url, microphone) as page:
        expect(page.locator("#instruction")).to_contain_text(
            "“pa-ta-ka” as fast and as evenly as you can for 7"
        )
        look(page, "tasks")
        page.evaluate(f"() => {{{SPY}}}")
        page.tap("#record")
        expect(page.locator("#result")).to_contain_text("no recording of reading", timeout=30_000)
        spoken = base64.b64decode(page.evaluate(SENT).partition(",")[2])
        expect(page.locator("#tasks-done")).to_have_text("Recorded: pataka. Still to do: reading.")
        expect(page.locator("#instruction")).to_contain_text("read or talk")

        upload(page, "wrong.wav", wav(vowel(2, 8000), 8000))
        expect(page.get_by_role("alert")).to_contain_text("Reading: few syllables")
        upload(page, "reading.wav", read := (folder / "PD/s01_reading.wav").read_bytes())
        expect(page.locator("#tasks-done")).to_contain_text("Recorded: pataka, reading.")
        alone = [
            model.predict(take, task=task).probability[0]
            for task, take in (("pataka", spoken), ("reading", read))
        ]
        assert page.inner_text("#score") == f"{np.mean(alone):.2f}"
        look(page, "tasks-result")
        page.tap("#new-speaker")
        expect(page.locator("#result")).to_be_hidden()
        expect(page.locator("#tasks-done")).to_contain_text("Record or upload each in turn")
