"""Work with no player: training and comparing over seeds, prediction, data sets and fits."""
