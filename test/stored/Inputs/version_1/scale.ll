target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

; Function Attrs: convergent
define void @main() #0 {
  %1 = call ptr addrspace(16) (...) @kiln.handle(i32 1, i32 0, i1 false)
  %2 = call ptr addrspace(16) (...) @kiln.handle(i32 0, i32 0, i1 false)
  %3 = call ptr addrspace(16) (...) @kiln.handle(i32 2, i32 0, i1 false)
  %4 = call <3 x i32> (...) @kiln.global_id.v3i32()
  %5 = extractelement <3 x i32> %4, i32 0
  %6 = call reassoc nsz arcp contract afn float (...) @kiln.buffer_load.f32(ptr addrspace(16) %1, i32 %5, i32 0) #5
  %7 = call reassoc nsz arcp contract afn <2 x float> (...) @kiln.buffer_load.v2f32(ptr addrspace(16) %2, i32 0, i32 0) #5
  %8 = extractelement <2 x float> %7, i32 1
  %9 = fmul reassoc nsz arcp contract afn float %6, %8
  %10 = call reassoc nsz arcp contract afn float (...) @kiln.buffer_load.f32(ptr addrspace(16) %1, i32 %5, i32 1, i32 1) #5
  %11 = fadd reassoc nsz arcp contract afn float %9, %10
  %12 = call reassoc nsz arcp contract afn float (...) @kiln.buffer_load.f32(ptr addrspace(16) %2, i32 1) #5
  %13 = fadd reassoc nsz arcp contract afn float %11, %12
  %14 = fmul reassoc nsz arcp contract afn float %13, 2.000000e+00
  call void (...) @kiln.buffer_store(ptr addrspace(16) %3, float %14, i32 %5)
  ret void
}

; Function Attrs: nobuiltin nounwind speculatable willreturn memory(none)
declare <3 x i32> @kiln.global_id.v3i32(...) #1

; Function Attrs: nobuiltin nounwind willreturn memory(none)
declare ptr addrspace(16) @kiln.handle(...) #2

; Function Attrs: nobuiltin nounwind willreturn memory(inaccessiblemem: read)
declare float @kiln.buffer_load.f32(...) #3

; Function Attrs: nobuiltin nounwind willreturn memory(inaccessiblemem: read)
declare <2 x float> @kiln.buffer_load.v2f32(...) #3

; Function Attrs: nobuiltin nounwind willreturn memory(inaccessiblemem: readwrite)
declare void @kiln.buffer_store(...) #4

attributes #0 = { convergent }
attributes #1 = { nobuiltin nounwind speculatable willreturn memory(none) }
attributes #2 = { nobuiltin nounwind willreturn memory(none) }
attributes #3 = { nobuiltin nounwind willreturn memory(inaccessiblemem: read) }
attributes #4 = { nobuiltin nounwind willreturn memory(inaccessiblemem: readwrite) }
attributes #5 = { memory(none) }

!kiln.version = !{!0}
!kiln.interface = !{!1}

!0 = !{i32 1}
!1 = !{!"shader_model", i32 60, !"entries", !2, !"resources", !5}
!2 = !{!3}
!3 = !{!"name", !"main", !"function", ptr @main, !"group_size", !4}
!4 = !{i32 2, i32 1, i32 1}
!5 = !{!6, !13, !19}
!6 = !{!"name", !"Settings", !"type", !7, !"layout", !"d3d_constant", !"is_cbuffer_block", i1 true, !"register_number", i32 0}
!7 = !{!"kind", !"struct", !"is_block", i1 true, !"name", !"Settings", !"members", !8}
!8 = !{!9, !11}
!9 = !{!"name", !"Turn", !"type", !10}
!10 = !{!"kind", !"matrix", !"scalar", !"float", !"rows", i32 2, !"columns", i32 2}
!11 = !{!"name", !"Bias", !"type", !12}
!12 = !{!"scalar", !"float", !"rows", i32 1, !"columns", i32 1}
!13 = !{!"name", !"Steps", !"kind", !"structured_buffer", !"type", !14, !"register_number", i32 1}
!14 = !{!"kind", !"struct", !"name", !"Step", !"members", !15}
!15 = !{!16, !17}
!16 = !{!"name", !"factor", !"type", !12}
!17 = !{!"name", !"shift", !"type", !18}
!18 = !{!"kind", !"vector", !"scalar", !"float", !"rows", i32 1, !"columns", i32 2}
!19 = !{!"name", !"Out", !"kind", !"structured_buffer", !"type", !12, !"is_writable", i1 true, !"register_number", i32 2, !"register_space", i32 1}
