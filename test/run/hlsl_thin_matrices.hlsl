// In a struct, dxc can start a matrix of one column in the middle of a row.
// LAUNCH: --global 1 --arg Thin=1,2,3,4,5 --arg Pick=2 --arg Out=zeros:3 --print Out
// EXPECT: 3 4 14
struct Column { float before; row_major float3x1 tall; float after; };
cbuffer Numbers { Column Thin; uint Pick; };
RWStructuredBuffer<float> Out;

[numthreads(1, 1, 1)] void main() {
    Out[0] = Thin.tall[1][0];
    Out[1] = Thin.tall[Pick][0];
    Out[2] = dot((float3)Thin.tall, Thin.before) + Thin.after;
}
