// RUN: %status kiln compile %s -T cs_6_0 -t dxil -o %t | FileCheck %s --implicit-check-not=error:
template <typename T> int fallback(T v, int other = T::absent) { return other; }
template <template <typename> class Holder> struct Wrap {};
template <typename T> struct Box {};

[numthreads(1, 1, 1)] void main() {
    // CHECK: template_errors.hlsl:2:{{.*}} error: 'T' is not a struct, an enum or a namespace
    // CHECK: template_errors.hlsl:[[#@LINE+1]]:{{.*}} note: in the default argument that this call uses
    fallback(1);
    // CHECK: template_errors.hlsl:[[#@LINE+1]]:{{.*}} error: the arguments do not fit the template 'Wrap'
    Wrap<int> of_type;
    // CHECK: template_errors.hlsl:[[#@LINE+1]]:{{.*}} error: the arguments do not fit the template 'Box'
    Box<Box> of_template;
    // CHECK: template_errors.hlsl:[[#@LINE+1]]:{{.*}} error: the index 3 is outside
    int past = "ab"[3];
}
