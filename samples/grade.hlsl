// A library, whose function linked.hlsl calls.
//
//     kiln compile grade.hlsl -t dxil -T lib_6_3 -o grade.dxil
export float grade(float brightness) {
    return saturate(brightness * 2 - 0.25);
}
