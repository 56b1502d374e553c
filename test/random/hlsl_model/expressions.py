"""Random expressions, each as HLSL text and as a function from a thread's variables to its scalars.

Floats only ever hold whole numbers that their type represents exactly, so no order of operations changes a result.
"""
import operator
from dataclasses import dataclass

from .data import FLOATS, Array, Number, Struct, size_of, wrap

UINT, INT, BOOL = Number("uint"), Number("int"), Number("bool")
SMALL = 16  # every float in a variable is below this in magnitude
EXACT = {"half": 1 << 11, "float": 1 << 24, "double": 1 << 24}
COMPARISONS = {
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge, "==": operator.eq, "!=": operator.ne,
}  # fmt: skip
ARITHMETIC = {"+": operator.add, "-": operator.sub, "*": operator.mul}
BITWISE = {"&": operator.and_, "|": operator.or_, "^": operator.xor}


@dataclass
class Value:
    text: str
    type: object
    run: object
    bound: int = SMALL  # of a float's magnitude, and of all that it is computed from


@dataclass
class Place:
    text: str
    type: object
    variable: str
    indices: object  # a function that gives its scalars' positions in the variable

    def read(self):
        return Value(self.text, self.type, lambda env: [env[self.variable][i] for i in self.indices(env)])

    def write(self, env, values, indices=None):
        for index, leaf, value in zip(indices or self.indices(env), self.type.leaves(), values, strict=True):
            env[self.variable][index] = wrap(leaf.kind, value, leaf.bits)

    def part(self, suffix, type, picks):
        return Place(self.text + suffix, type, self.variable, lambda env: picks(env, self.indices(env)))


def whole(name, type, text=None):
    indices = list(range(len(type.leaves())))
    return Place(text or name, type, name, lambda env: indices)


def quotient(a, b):
    return abs(a) // abs(b) * (-1 if (a < 0) != (b < 0) else 1)


def remainder(a, b):
    return a - quotient(a, b) * b


def each(text, type, function, *operands, bound=SMALL):
    """An operation on each component."""

    def run(env):
        return [wrap(type.kind, function(*row)) for row in zip(*(o.run(env) for o in operands), strict=True)]

    return Value(f"({type.name})({text.format(*(o.text for o in operands))})", type, run, bound)


def shrink(value, kind):
    """Any number as a small float."""
    whole_number = convert(value, "int")
    small = each(f"{{}} % {SMALL}", whole_number.type, lambda x: remainder(x, SMALL), whole_number)
    return each("{}", small.type.of(kind), int, small)


def convert(value, kind):
    source = value.type.kind
    if kind in FLOATS and source != "bool" and (source not in FLOATS or value.bound > EXACT[kind]):
        return shrink(value, kind)
    if source in FLOATS and kind == "uint":
        return each("{}", value.type.of(kind), lambda x: max(x, 0), value)
    if source in FLOATS and kind not in (*FLOATS, "int", "int64_t", "bool"):
        value = convert(value, "int")
    return each("{}", value.type.of(kind), int, value, bound=value.bound if source in FLOATS else SMALL)


def storable(value):
    return shrink(value, value.type.kind) if value.type.kind in FLOATS and value.bound > SMALL else value


class Expressions:
    def __init__(self, random, kinds):
        self.random, self.kinds = random, kinds
        self.readable, self.writable = [], []

    def number_type(self):
        kind, shape = self.random.choice(self.kinds), self.random.random()
        if shape < 0.85:
            return Number(kind, 1 if shape < 0.5 else self.random.randint(2, 4))
        return Number(kind, self.random.randint(2, 4), self.random.randint(2, 3))

    def scalar(self, kind, bits=0):
        if kind in FLOATS:
            return self.random.randrange(1 - SMALL, SMALL)
        width = bits or 8 * size_of(kind)
        edges = [0, 1, -1, 1 << width - 1, (1 << width - 1) - 1]
        choices = [self.random.choice(edges), self.random.randrange(9), self.random.getrandbits(width)]
        return wrap(kind, self.random.choice(choices), bits)

    def constant(self, type):
        values = [self.scalar(type.kind) for _ in range(type.count)]
        suffix = "ull" if size_of(type.kind) == 8 else "u"
        texts = [
            f"{value}.0" if type.kind in FLOATS else f"{value & (1 << 8 * size_of(type.kind)) - 1:#x}{suffix}"
            for value in values
        ]
        return Value(f"{type.name}({', '.join(texts)})", type, lambda env: values)

    def index(self, length, depth):
        if depth <= 0 or self.random.random() < 0.5:
            fixed = self.random.randrange(length)
            return Value(str(fixed), UINT, lambda env: [fixed])
        return each(f"{{}} % {length}u", UINT, lambda x: x % length, self.value(UINT, depth - 1))

    def element(self, place, type, length, depth):
        index, size = self.index(length, depth), len(type.leaves())
        return place.part(f"[{index.text}]", type, lambda env, all: all[index.run(env)[0] * size :][:size])

    def step(self, place, depth):
        """A member, an element, a row or some components."""
        type = place.type
        if isinstance(type, Array):
            return self.element(place, type.element, type.length, depth)
        if isinstance(type, Struct):
            i = self.random.randrange(len(type.members))
            first, size = sum(len(m.leaves()) for m in type.members[:i]), len(type.members[i].leaves())
            return place.part(f".m{i}", type.members[i], lambda env, all: all[first : first + size])
        # dxc cannot index what a swizzle gives, and reads a matrix's rows only whole.
        is_swizzled = place.text.rsplit(".", 1)[-1][0] in "xyzw_" and "." in place.text
        if self.random.random() < 0.4 and not is_swizzled:
            part, length = (
                (Number(type.kind, type.columns), type.rows) if type.rows > 1 else (Number(type.kind), type.columns)
            )
            return self.element(place, part, length, depth)
        picks = self.random.sample(range(type.count), self.random.randint(1, min(4, type.count)))
        names = [f"_m{i // type.columns}{i % type.columns}" if type.rows > 1 else "xyzw"[i] for i in picks]
        return place.part("." + "".join(names), Number(type.kind, len(picks)), lambda env, all: [all[i] for i in picks])

    def place(self, roots, depth):
        place = self.random.choice(roots)
        while not isinstance(place.type, Number):
            place = self.step(place, depth)
        return self.step(place, depth) if place.type.count > 1 and self.random.random() < 0.4 else place

    def leaf(self, type, depth):
        if self.random.random() < 0.12:
            return self.constant(type)
        place = self.place(self.readable, depth)
        source = place.read()
        if source.type.bits:
            source = convert(source, source.type.kind)
        return self.reshape(convert(source, type.kind), type)

    def reshape(self, value, type):
        have = value.type
        if (have.rows, have.columns) == (type.rows, type.columns):
            return value
        if have.count == 1:
            picks = [0] * type.count
        elif (
            type.count == 1
            or (have.rows > 1) == (type.rows > 1)
            and have.rows >= type.rows
            and have.columns >= type.columns
        ):
            picks = [r * have.columns + c for r in range(type.rows) for c in range(type.columns)]
        elif have.count < type.count:
            rest = [self.leaf(Number(type.kind), -1) for _ in range(type.count - have.count)]
            text = f"{type.name}({', '.join(part.text for part in [value, *rest])})"
            return Value(text, type, lambda env: [x for part in [value, *rest] for x in part.run(env)])
        else:
            return self.reshape(self.reshape(value, Number(type.kind)), type)
        return Value(f"({type.name}){value.text}", type, lambda env: [value.run(env)[i] for i in picks])

    def value(self, type, depth):
        type = type.of(type.kind)
        if depth <= 0:
            return self.leaf(type, depth)
        choice = self.random.random()
        if choice < 0.15:
            return self.leaf(type, depth)
        if choice < 0.25:
            return convert(self.value(type.of(self.random.choice(self.kinds)), depth - 1), type.kind)
        if choice < 0.35:
            condition, a, b = self.value(type.of("bool"), depth - 1), *self.pair(type, depth)
            text = "{} ? {} : {}" if type.count == 1 else "select({}, {}, {})"
            return each(text, type, lambda c, x, y: x if c else y, condition, a, b, bound=max(a.bound, b.bound))
        if type.kind == "bool":
            return self.truth(type, depth)
        if choice < 0.45:
            return self.product(type, depth)
        return self.real(type, depth) if type.kind in FLOATS else self.integer(type, depth)

    def pair(self, type, depth):
        return self.value(type, depth - 1), self.value(type, depth - 1)

    def truth(self, type, depth):
        choice = self.random.random()
        if choice < 0.6:
            name, function = self.random.choice(list(COMPARISONS.items()))
            return each(f"{{}} {name} {{}}", type, function, *self.pair(type.of(self.random.choice(self.kinds)), depth))
        if choice < 0.7:
            return each("!{}", type, operator.not_, self.value(type, depth - 1))
        if choice < 0.8 and type.count == 1:
            function, operand = self.random.choice([any, all]), self.value(self.number_type(), depth - 1)
            return Value(f"{function.__name__}({operand.text})", type, lambda env: [int(function(operand.run(env)))])
        text, function = self.random.choice(
            [
                ("{} && {}" if type.count == 1 else "and({}, {})", min),
                ("{} || {}" if type.count == 1 else "or({}, {})", max),
            ]
        )
        return each(text, type, function, *self.pair(type, depth))

    def product(self, type, depth):
        """dot, mul and transpose. The product of a row and a column is a dot product."""
        if type.rows > 1 and self.random.random() < 0.4:
            source = self.value(Number(type.kind, type.rows, type.columns), depth - 1)
            picks = [c * type.rows + r for r in range(type.rows) for c in range(type.columns)]
            return Value(
                f"transpose({source.text})", type, lambda env: [source.run(env)[i] for i in picks], source.bound
            )
        inner, rows, columns = self.random.randint(2, 4), type.rows, type.columns
        if rows == 1 and self.random.random() < 0.5:
            rows, columns = columns, 1
        a = storable(self.value(Number(type.kind, inner, rows), depth - 1))
        b = storable(
            self.value(Number(type.kind, columns, inner) if columns > 1 else Number(type.kind, inner), depth - 1)
        )

        def run(env):
            left, right = a.run(env), b.run(env)
            return [
                wrap(type.kind, sum(left[r * inner + k] * right[k * columns + c] for k in range(inner)))
                for r in range(rows)
                for c in range(columns)
            ]

        name = "dot" if type.count == 1 and type.kind != "double" else "mul"
        if type.count == 1 and type.kind == "double":
            return self.leaf(type, depth)
        return Value(f"{name}({a.text}, {b.text})", type, run, inner * SMALL * SMALL)

    def real(self, type, depth):
        a, b = self.pair(type, depth)
        if (a.bound + 1) * (b.bound + 1) > EXACT[type.kind]:
            a, b = storable(a), storable(b)
        larger = max(a.bound, b.bound)
        text, function, bound = self.random.choice(
            [
                ("{} + {}", operator.add, a.bound + b.bound),
                ("{} - {}", operator.sub, a.bound + b.bound),
                ("{} * {}", operator.mul, a.bound * b.bound),
                ("min({}, {})", min, larger),
                ("max({}, {})", max, larger),
                ("abs({}) + -{}", lambda x, y: abs(x) - y, a.bound + b.bound),
                ("mad({0}, {1}, {0})", lambda x, y: x * y + x, a.bound * (b.bound + 1)),
                ("clamp({}, -abs({}), 9)", lambda x, y: min(max(x, -abs(y)), 9), larger),
            ]
        )
        return each(text, type, function, a, b, bound=bound)

    def integer(self, type, depth):
        a, b = self.pair(type, depth)
        width, name = 8 * size_of(type.kind), type.name
        divisor = f"({name})(({{}} & ({name})7) + ({name})1)"
        operations = [
            *((f"{{}} {symbol} {{}}", function) for symbol, function in {**ARITHMETIC, **BITWISE}.items()),
            ("min({}, {})", min),
            ("max({}, {})", max),
            ("~{} - {}", lambda x, y: ~x - y),
            ("{} << {}", lambda x, y: x << (y & width - 1)),
            ("{} >> {}", lambda x, y: x >> (y & width - 1)),
            (f"{{}} / {divisor}", lambda x, y: quotient(x, (y & 7) + 1)),
            (f"{{}} % {divisor}", lambda x, y: remainder(x, (y & 7) + 1)),
        ]
        if type.kind[0] == "u" and type.rows == 1:
            operations += [
                (f"({name})countbits({{}}) + {{}}", lambda x, y: bin(x).count("1") + y),
                (f"({name})firstbithigh({{}} | ({name})1) + {{}}", lambda x, y: (x | 1).bit_length() - 1 + y),
            ]
        text, function = self.random.choice(operations)
        return each(text, type, function, a, b)
