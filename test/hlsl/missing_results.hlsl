// RUN: not kiln compile %s -T lib_6_6 -t llvm 2>&1 | FileCheck %s --implicit-check-not error:
// RUN: kiln compile %s -T lib_6_6 -t llvm -Wno-error=return-type 2>&1 | grep 'warning: control' | count 2
// RUN: kiln compile %s -T lib_6_6 -t llvm -Wno-return-type -WX -o %t

enum Side { Left, Right };

// CHECK: :[[#@LINE+1]]:{{.*}} error: control may reach the end of a function that must return a value [-Wreturn-type]
float half_done(bool given) { if (given) return 1; }
// CHECK: :[[#@LINE+1]]:{{.*}} error: control may reach the end
float one_side(Side side) { switch (side) { case Left: return 1; } }
float both_sides(Side side) { switch (side) { case Left: return 1; case Right: return 2; } }
