import decimal
import json

import pydantic
import pytest

from signalbox._json import encode, same


class Order(pydantic.BaseModel):
    total: decimal.Decimal


def test_common_values_have_a_json_form():
    value = [Order(total="1.10"), {"b", "a"}, (1,), float("nan"), "é\\\ud83d"]
    assert json.loads(encode(value).decode()) == [{"total": "1.10"}, ["a", "b"], [1], None, "é\\\ud83d"]


def test_a_circular_value_is_refused():
    loop = []
    loop.append(loop)
    with pytest.raises(ValueError, match="Circular"):
        encode(loop)


@pytest.mark.parametrize(("left", "right"), [(1, True), (2**63, 2**63 + 1), ("1", 1), ({"a": None}, {}), ([1], [1, 1])])
def test_the_smallest_edit_is_noticed(left, right):
    assert not same({"value": left}, {"value": right})
