target datalayout = "e-i64:64-v16:16-v24:32-v32:32-v48:64-v96:128-v192:256-v256:256-v512:512-v1024:1024-G1"
target triple = "spir64-unknown-unknown"

; Function Attrs: convergent norecurse nounwind
define dso_local spir_kernel void @twice(ptr addrspace(1) noundef align 4 %values, i32 noundef %extra) #0 {
entry:
  %call.i = call spir_func i64 @_Z13get_global_idj(i32 noundef 0) #2
  %arrayidx.i = getelementptr inbounds nuw i32, ptr addrspace(1) %values, i64 %call.i
  %0 = load i32, ptr addrspace(1) %arrayidx.i, align 4, !tbaa !3
  %mul.i = mul nsw i32 2, %0
  %add.i = add nsw i32 %mul.i, %extra
  store i32 %add.i, ptr addrspace(1) %arrayidx.i, align 4, !tbaa !3
  ret void
}

; Function Attrs: convergent nounwind willreturn memory(none)
declare spir_func i64 @_Z13get_global_idj(i32 noundef) #1

attributes #0 = { convergent norecurse nounwind "no-trapping-math"="true" "stack-protector-buffer-size"="8" "uniform-work-group-size"="true" }
attributes #1 = { convergent nounwind willreturn memory(none) "no-trapping-math"="true" "stack-protector-buffer-size"="8" }
attributes #2 = { convergent nounwind willreturn memory(none) }

!llvm.module.flags = !{!0}
!opencl.ocl.version = !{!1}
!opencl.spir.version = !{!1}
!llvm.ident = !{!2}
!llvm.errno.tbaa = !{!3}
!kiln.version = !{!7}
!kiln.interface = !{!8}

!0 = !{i32 1, !"wchar_size", i32 4}
!1 = !{i32 1, i32 2}
!2 = !{!"Debian clang version 22.1.8 (1~deb12u1)"}
!3 = !{!4, !4, i64 0}
!4 = !{!"int", !5, i64 0}
!5 = !{!"omnipotent char", !6, i64 0}
!6 = !{!"Simple C/C++ TBAA"}
!7 = !{i32 1}
!8 = !{!"entries", !9}
!9 = !{!10}
!10 = !{!"name", !"twice", !"function", ptr @twice, !"is_kernel", i1 true, !"arguments", !11}
!11 = !{!12, !14}
!12 = !{!"name", !"values", !"type_name", !"int*", !"kind", !"global", !"type", !13}
!13 = !{!"scalar", !"int", !"rows", i32 1, !"columns", i32 1}
!14 = !{!"name", !"extra", !"type_name", !"int", !"type", !13}
