"""Runs one work-item through a module, and shows its variables at each store to a buffer.

    spirv-dis --raw-id FILE | follow_spirv.py SOURCE LEVEL
"""
import copy
import re
import sys

from arithmetic import MASK, OPERATIONS, same_bits, signed
from sights import WORK_ITEM, compare

NAMES = dict(
    pair.split("=")
    for pair in """IAdd=add ISub=sub IMul=mul FAdd=fadd FSub=fsub FMul=fmul VectorTimesScalar=fmul BitwiseAnd=and
    BitwiseOr=or ShiftLeftLogical=shl ShiftRightLogical=lshr ShiftRightArithmetic=ashr IEqual=eq INotEqual=ne
    SLessThan=slt SGreaterThan=sgt ULessThan=ult UGreaterThan=ugt ConvertSToF=sitofp ConvertUToF=uitofp
    ConvertFToS=fptosi Select=select SConvert=zext UConvert=zext""".split()
)
SIGNED = 4

source, level = sys.argv[1:]
code = []
for text in re.findall(r'(?:"(?:\\.|[^"\\])*"|[^"\n])+', sys.stdin.read()):
    words = re.findall(r'"(?:\\.|[^"\\])*"|\S+', text)
    if words[0] != ";":
        name, operation, *operands = [words[0], *words[2:]] if words[1:2] == ["="] else [None, *words]
        code.append((name, operands[2], operands[3:]) if operation == "OpExtInst" else (name, operation[2:], operands))
definitions = {name: (operation, operands) for name, operation, operands in code}
values, declared, stops, lines = {}, {}, [], []


def filled(kind, scalar):
    operation, operands = definitions[kind]
    if operation == "TypeStruct":
        return [filled(member, scalar) for member in operands]
    if operation in ("TypeArray", "TypeVector", "TypeMatrix"):
        return [filled(operands[0], scalar) for _ in range(values.get(operands[1]) or int(operands[1]))]
    return scalar


def has_floats(kind):
    operation, operands = definitions[kind]
    return has_floats(operands[0]) if operation == "TypeVector" else operation == "TypeFloat"


def shown(kind, value):
    operation, operands = definitions[kind]
    if operation == "DebugTypeBasic":
        return signed(value) if value is not None and values[operands[2]] == SIGNED else value
    if operation == "DebugTypeComposite":
        members = [definitions[member][1] for member in operands[9:]]
        assert len(members) == len(value)
        return {values[member[0]]: shown(member[1], part) for member, part in zip(members, value)}
    assert values[operands[1]] == len(value)
    return [shown(operands[0], part) for part in value]


def scopes_of(inner):
    operation, operands = definitions[inner]
    return [inner] if operation == "DebugFunction" else [inner, *scopes_of(operands[3])]


def load(pointer):
    holder, index = pointer
    return copy.deepcopy(holder[index])


def stop():
    variables = {
        values[operands[0]]: shown(operands[1], load(values[operands[7]]))
        for _, operation, operands in code
        if operation == "DebugGlobalVariable"
    }
    for each in reversed(scopes_of(scope[0])):
        for (variable, *call), read in declared.items():
            operands = definitions[variable][1]
            if operands[5] == each and call == scope[1:]:
                variables[values[operands[0]]] = shown(operands[1], read())
    calls, frame = [], scope
    while frame:
        calls.append(values[definitions[scopes_of(frame[0])[-1]][1][0]])
        frame = frame[1:] and definitions[frame[1]][1][1:]
    return lines[-1], calls, variables


def each_component(operation, operands):
    width = max(len(operand) if isinstance(operand, list) else 0 for operand in operands)
    if not width:
        return operation(*operands)
    return [operation(*(each[i] if isinstance(each, list) else each for each in operands)) for i in range(width)]


def new_variable(name, kind, storage, first=None):
    builtin = next((rest[2] for _, _, rest in code if rest[:2] == [name, "BuiltIn"]), None)
    if builtin:
        return [{"GlobalInvocationId": [WORK_ITEM, 0, 0]}[builtin]], 0
    if storage in ("Uniform", "StorageBuffer"):
        return "buffer"
    return [values[first] if first else filled(definitions[kind][1][1], 0 if storage == "PushConstant" else None)], 0


def compute(name, operation, kind, *rest):
    operands = [values.get(word, word) for word in rest]
    if operation == "Constant":
        return (float.fromhex if "x" in rest[0] else float)(rest[0]) if has_floats(kind) else int(rest[0]) & MASK
    if operation in ("ConstantTrue", "ConstantFalse"):
        return operation == "ConstantTrue"
    if operation in ("Undef", "ConstantNull"):
        return filled(kind, None if operation == "Undef" else 0)
    if operation == "Variable":
        return new_variable(name, kind, *rest)
    if operation == "AccessChain":
        pointer = operands[0]
        for index in operands[1:] if pointer != "buffer" else []:
            pointer = pointer[0][pointer[1]], index
        return pointer
    if operation == "Load":
        return filled(kind, 0) if operands[0] == "buffer" else load(operands[0])  # a kernel's offset
    if operation == "Bitcast":
        return each_component(same_bits, [operands[0], has_floats(kind)])
    if operation in ("ConstantComposite", "CompositeConstruct"):
        if definitions[kind][0] != "TypeVector":
            return operands
        return [scalar for part in operands for scalar in (part if isinstance(part, list) else [part])]
    if operation == "CompositeExtract":
        return operands[0][int(rest[1])]
    if operation == "CompositeInsert":
        return [operands[0] if i == int(rest[2]) else part for i, part in enumerate(operands[1])]
    if operation == "VectorShuffle":
        return [(operands[0] + operands[1])[int(index)] for index in rest[2:]]
    return each_component(OPERATIONS[NAMES[operation]], operands)


def next_block(operation, operands):
    if operation == "Switch":
        return dict(zip(map(int, operands[2::2]), operands[3::2])).get(values[operands[0]], operands[1])
    return operands[0] if operation == "Branch" else operands[1 if values[operands[0]] else 2]


labels = {name: at for at, (name, operation, _) in enumerate(code) if operation == "Label"}
at = min(labels.values())
for name, operation, operands in code[:at]:
    if operation == "String":
        values[name] = operands[0].strip('"')
    elif operation.startswith(("Constant", "Variable", "Undef")):
        values[name] = compute(name, operation, *operands)
block = scope = None
while code[at][1] != "Return":
    name, operation, operands = code[at]
    at += 1
    if operation == "Label":
        entered = {}
        while code[at][1] == "Phi":
            entered[code[at][0]] = values[code[at][2][code[at][2].index(block) - 1]]
            at += 1
        values.update(entered)
        block, scope = name, None
    elif operation == "DebugScope":
        scope = operands
    elif operation == "DebugLine":
        lines.append(values[operands[1]])
    elif operation == "DebugDeclare":
        declared[(operands[0], *scope[1:])] = lambda pointer=values[operands[1]]: load(pointer)
    elif operation == "DebugValue" and len(operands) == 3:
        declared[(operands[0], *scope[1:])] = lambda value=values[operands[1]]: value
    elif operation == "Store" and values[operands[0]] == "buffer":
        stops.append(stop())
    elif operation == "Store":
        holder, index = values[operands[0]]
        holder[index] = copy.deepcopy(values[operands[1]])
    elif operation in ("Branch", "BranchConditional", "Switch"):
        at = labels[next_block(operation, operands)]
    elif name and not operation.startswith("Debug"):
        values[name] = compute(name, operation, *operands)

compare(source, stops, level != "-Od", lines)
