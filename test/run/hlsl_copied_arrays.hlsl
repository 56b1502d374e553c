// Copies of arrays that are read by index, which the optimizer reads from the original or from a table.
// LAUNCH: -T cs_6_0 --global 3 --arg Rows={1,2,3,4,5,6,7},{11,12,13,14,15,16,17} --arg Out=zeros:21 --print Out
// EXPECT: 11 7 20 14 100 4611686 1  3 17 50 1 3 4611686 100  15 7 90 16 5 4611686 3
struct Row { uint2 pairs[3]; uint last; };
StructuredBuffer<Row> Rows;
RWStructuredBuffer<uint> Out;

[numthreads(3, 1, 1)]
void main(uint id : SV_DispatchThreadID) {
    Row row = Rows[id != 1], changed = Rows[0];
    const uint2 table[3] = {{1, 20}, {4, 50}, {8, 90}};
    uint mixed[3] = {Rows[1].pairs[1].y, Rows[0].pairs[0].x, Rows[1].pairs[2].y};
    changed.pairs[0].x = 100;
    uint late[3] = {1, 2, 3};
    if (id == 1)
        late[1] = 100;
    Out[7 * id] = row.pairs[id].x;
    Out[7 * id + 1] = Rows[id == 1].last;
    Out[7 * id + 2] = table[id].y;
    Out[7 * id + 3] = mixed[id];
    Out[7 * id + 4] = changed.pairs[id].x;
    uint low, high;
    asuint(asdouble(5, 4611686), low, high);
    Out[7 * id + 5] = high;
    Out[7 * id + 6] = late[id];
}
