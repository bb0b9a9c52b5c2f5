"""The papers whose methods pdbench implements."""

REHMAN = "Rehman et al. 2023, Electronics 12(13):2856, doi:10.3390/electronics12132856"
ALMASOUD = "Almasoud et al. 2022, CMC 72(1):871, doi:10.32604/cmc.2022.024596"
HALDAR = "Haldar 2016, IOSR Journal of Computer Engineering 18(5) VI"
NASSER = "Nasser and Mahmood 2021, doi:10.18280/mmep.080610"
FUJITA = "Fujita et al. 2021, Applied Sciences 11(10):4361, doi:10.3390/app11104361"
