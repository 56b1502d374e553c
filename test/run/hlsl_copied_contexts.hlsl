// Structs that hold a resource, matrices and arrays, read by index: as copied, and after a change.
// LAUNCH: --global 2 --arg Poses={1,2,3,4,5,6,7,8,20,30} --arg Joints=1,0 --arg Out=zeros:12 --print Out
// EXPECT: 6 30 7 30 9 0  2 20 100 200 2 1
struct Bones { row_major float2x2 poses[2]; float tints[2]; };
StructuredBuffer<Bones> Poses;
StructuredBuffer<uint> Joints;
RWStructuredBuffer<float> Out;
struct Skinning { StructuredBuffer<uint> joints; Bones bones; vector<bool, 2> flags; };

float2 pair(float x) { return float2(x * x, x - 2); }

[numthreads(2, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Skinning kept;
    kept.joints = Joints;
    kept.bones = Poses[0];
    kept.flags = bool2(id == 0, id == 1);
    Skinning changed = kept;
    uint joint = kept.joints[id];
    if (id) {
        changed.bones.poses[joint] = float2x2(0, 0, 100, 0);
        changed.bones.tints[0] = 200;
    }
    const float2 table[3] = {pair(1.5) - 0.25, pair(3), pair(7)};
    float2x2 pose = kept.bones.poses[joint], other = changed.bones.poses[changed.joints[id]];
    Out[6 * id] = pose._12;
    Out[6 * id + 1] = kept.bones.tints[joint];
    Out[6 * id + 2] = other._21;
    Out[6 * id + 3] = changed.bones.tints[joint];
    Out[6 * id + 4] = table[joint].x;
    Out[6 * id + 5] = changed.flags.y;
}
