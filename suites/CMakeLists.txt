clshutdown_data(scenarios)
clshutdown_data(baselines)
