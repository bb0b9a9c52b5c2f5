description: Each family of features in sakar2018 by itself, and all together.
dataset: sakar2018
features: {one_of: [baseline, intensity, formants, bandwidth, vocal_fold, mfcc, wavelet, tqwt, all]}
steps: [standard]
models: [svm]
