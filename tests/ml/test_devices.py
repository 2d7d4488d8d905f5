import pytest
import torch

from ml.devices import choose_device, memory_advice
from ml.errors import ModelError


@pytest.mark.parametrize("setting", ["tpu", "cuda:99"])
def test_a_device_that_is_not_there_is_refused(setting):
    with pytest.raises(ModelError, match=r"no device.*auto or.*cpu"):
        choose_device(setting)


def test_running_out_of_memory_ends_in_advice():
    with pytest.raises(ModelError, match=r"out of memory\. Use less"), memory_advice("Use less"):
        torch.empty(2**58)


def test_other_errors_are_not_taken_for_lack_of_memory():
    with pytest.raises(RuntimeError, match="size"), memory_advice("Use less"):
        torch.ones(2) + torch.ones(3)
