struct [raypayload] Payload { float value : read(caller) : write(miss); };

[shader("miss")] void Missed(inout Payload payload) { payload.value = 1; }
export float exported(float x) { return x + 1; }
float unmarked(float x) { return x + 2; }
