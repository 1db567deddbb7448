"""Rebuild the bundled dating network from the model-labelled chronologies."""

from training.chronology.calibration import calibrate
from training.chronology.encoding import encode
from training.chronology.examples import example_of
from training.chronology.export import export
from training.chronology.fitting import fit
from training.chronology.labels import GENRES, read_labels, read_written
from training.corpora import is_development
from training.torch_settings import set_up_torch

set_up_torch(threads=1)

real = [labelled for genre in GENRES for labelled in read_labels(genre)]
encoded = list(encode([*real, *read_written()]))
validation = [each for each in encoded if is_development(each.name)]
training = [example_of(each) for each in encoded if not is_development(each.name)]
export(fit(training, list(map(example_of, validation))), training)
calibrate(validation)
