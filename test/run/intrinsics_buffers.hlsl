// The methods of buffers.
// LAUNCH: --global 1 --arg In=1,2,3,4,5 --arg Out=zeros:16 --arg Queue=zeros:3 --arg Queue.counter=1 --arg Stack=7,8,9 \
//     --arg Stack.counter=2 --arg Up=zeros:1 --arg Up.counter=4 --arg Down=zeros:3 --arg Down.counter=4 --print Out --print Queue
// EXPECT: 2 3 3 4 5 2 3 4 5 4 5 3 2 20 3 8
// EXPECT: 0 8 7
ByteAddressBuffer In;
RWByteAddressBuffer Out;
AppendStructuredBuffer<uint> Queue;
ConsumeStructuredBuffer<uint> Stack;
RWStructuredBuffer<uint> Up;
RWStructuredBuffer<uint2> Down;

[numthreads(1, 1, 1)]
void main() {
    Out.Store2(0, In.Load2(4));
    Out.Store3(8, In.Load3(8));
    Out.Store4(20, In.Load4(4));
    Queue.Append(Stack.Consume());
    Queue.Append(Stack.Consume());
    Out.Store(36, Up.IncrementCounter());
    Out.Store(40, Up.IncrementCounter());
    Out.Store(44, Down.DecrementCounter());
    Out.Store(48, Down.DecrementCounter());
    uint3 sizes;
    In.GetDimensions(sizes.x);
    Down.GetDimensions(sizes.y, sizes.z);
    Out.Store3(52, sizes);
}
