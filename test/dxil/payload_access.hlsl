// A payload's base class and the payloads in it have qualifiers of their own. dxc writes these numbers too.
// RUN: kiln compile %s -T lib_6_9 -t dxil -o %t && %dxv %t && kiln compile %s -T lib_6_9 -t dxil -S | FileCheck %s
// RUN: for field in 'float a' 'float a : write(miss) : read(anyhit)' 'float a : read(miss) : write(closesthit)  : read(caller)' \
// RUN:     'Inner a : read(caller) : write(miss)'; do \
// RUN:   not kiln compile %s -T lib_6_9 -t dxil "-DFIELD=$field" -o %t 2>&1 || exit 1; \
// RUN:   kiln compile %s -T lib_6_9 -t dxil "-DFIELD=$field" -disable-payload-qualifiers -o %t || exit 1; \
// RUN: done | FileCheck %s --check-prefix=BAD

// CHECK: !{i32 0, %struct.Outer undef, ![[OUTER:[0-9]+]], %struct.Base undef, ![[BASE:[0-9]+]], %struct.Inner undef, ![[INNER:[0-9]+]]}
// CHECK: ![[OUTER]] = !{![[NONE:[0-9]+]], ![[NONE]]}
// CHECK: ![[NONE]] = !{i32 0, i32 0}
// CHECK: ![[BASE]] = !{![[DEPTH:[0-9]+]]}
// CHECK: ![[DEPTH]] = !{i32 0, i32 258}
// CHECK: ![[INNER]] = !{![[LIGHT:[0-9]+]]}
// CHECK: ![[LIGHT]] = !{i32 0, i32 513}

// BAD: error: 'a' needs read() and write()
// BAD: error: 'a' is written by a stage after which none reads it
// BAD: error: 'a' is read by a stage before which none writes it
// BAD: error: 'a' is a payload itself

struct [raypayload] Inner { float light : read(caller) : write(miss); };
struct [raypayload] Base { int depth : read(miss) : write(caller); };
struct [raypayload] Outer : Base {
    Inner inner;
#ifdef FIELD
    FIELD;
#endif
};

[shader("miss")] void missed(inout Outer payload) { payload.inner.light = payload.depth; }
