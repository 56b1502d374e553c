// The instructions that HLSL never gives. The values follow from GLSL's specification.
// LAUNCH: --global 1 --arg In=float:0.5,-7.5,2,12 --arg Ints=int:zeros:19 --arg Floats=float:zeros:24 --print Ints --print Floats
// EXPECT: 2 -2 -1 15 0 -7 3855 1 1 1 -1 -14 4 -1 32896 49407 14336 7 2
// EXPECT: 0.5 -0.5 -7 0.75 48 0.481212 -2.712465 1.316958 0.549306 -2 -2 1.5 1 8 0.5 0.25 \
//   0.501961 -1 -7.5 7 -1 114.59156 24 2
// TOLERANCE: 1e-4
#version 450

layout(binding = 0) readonly buffer In { float half_one, negative, two, twelve; };
layout(binding = 1) buffer Ints { int ints[]; };
layout(binding = 2) buffer Floats { float floats[]; };
uint int_count = 0, float_count = 0;
void put(int x) { ints[int_count++] = x; }
void put(uint x) { put(int(x)); }
void put(float x) { floats[float_count++] = x; }

void main() {
    int minus_seven = int(negative), three = int(two) + 1;
    put(minus_seven % three);
    put(minus_seven / three);
    put(bitfieldExtract(minus_seven, 4, three + 1));
    put(bitfieldExtract(uint(minus_seven), 4, three + 1));
    put(bitfieldExtract(minus_seven, 4, three - 3));
    put(bitfieldExtract(minus_seven, 0, three + 29));
    put(bitfieldInsert(0xfff, three - 3, 4, 4));
    uint carry, borrow;
    put(uaddCarry(uint(minus_seven), 8u, carry));
    put(carry);
    usubBorrow(uint(three), 4u, borrow);
    put(borrow);
    int high, low, exponent;
    imulExtended(minus_seven, int(two), high, low);
    put(high);
    put(low);
    float significand = frexp(twelve, exponent), whole;
    put(exponent);
    put(sign(minus_seven));
    put(packUnorm4x8(vec4(0.501, half_one + 0.001, negative, 0)));
    put(packSnorm4x8(vec4(-1.0 / 127, -half_one - 0.001, 0, 0)));
    put(packHalf2x16(vec2(half_one, 0)));
    put(clamp(int(twelve), minus_seven, 7));
    put(findMSB(minus_seven));

    put(mod(negative, two));
    put(modf(negative, whole));
    put(whole);
    put(significand);
    put(ldexp(twelve, int(two)));
    put(asinh(half_one));
    put(asinh(negative));
    put(acosh(two));
    put(atanh(half_one));
    mat2 small = mat2(1, two, 3, 4);
    put(determinant(small));
    put(inverse(small)[0][0]);
    put(inverse(small)[1][0]);
    put(inverse(small)[0][1]);
    mat4 large = mat4(two);
    large[3] = vec4(-1, 0, 0, 1);
    put(determinant(large));
    put(inverse(large)[3][0]);
    put(inverse(mat3(two * two))[1][1]);
    put(unpackUnorm4x8(uint(two) << 14).y);
    put(unpackSnorm2x16(uint(two) << 14).x);
    put(unpackHalf2x16(packHalf2x16(vec2(1, negative))).y);
    put(mix(two, twelve, half_one));
    put(faceforward(vec2(1), vec2(two), vec2(1)).x);
    put(degrees(two));
    put(outerProduct(vec2(1, two), vec3(0, 0, twelve))[2][1]);
    put(transpose(small)[1][0]);
}
