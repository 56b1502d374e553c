; RUN: %pass %s %t -t dxil
; CHECK-NOT: call {{.*}}@kiln.spec_constant
; CHECK: store i32 42,

target triple = "spir64-unknown-unknown"

@count = internal addrspace(3) global i32 undef

define void @main() {
  %given = call i32 (...) @kiln.spec_constant.i32(i32 0)
  store i32 %given, ptr addrspace(3) @count
  ret void
}

declare i32 @kiln.spec_constant.i32(...)

!kiln.version = !{!0}
!kiln.interface = !{!1}
!0 = !{i32 1}
!1 = !{!"shader_model", i32 60, !"entries", !2, !"spec_constants", !5}
!2 = !{!3}
!3 = !{!"name", !"main", !"function", ptr @main, !"group_size", !4}
!4 = !{i32 1, i32 1, i32 1}
!5 = !{!6}
!6 = !{!"name", !"Count", !"scalar", !"uint", !"default_bits", i64 42}
