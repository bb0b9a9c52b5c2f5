description: Praat, eGeMAPS, Whisper and wav2vec2 on iyer2023. It needs the extras embeddings and egemaps (research only).
dataset: iyer2023
features:
  one_of:
    - praat
    - egemaps
    - embedding: {model: openai/whisper-base}
    - embedding: {model: facebook/wav2vec2-base-960h}
steps: [standard]
models: [logistic]
