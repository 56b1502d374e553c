; FPFastMathMode grants what each instruction's flags did, and no more.
; RUN: kiln compile %s -t spirv-cl -S | FileCheck %s --implicit-check-not=FPFastMathMode

; CHECK-DAG: OpDecorate [[NNAN:%[0-9]+]] FPFastMathMode NotNaN{{$}}
; CHECK-DAG: OpDecorate [[NINF:%[0-9]+]] FPFastMathMode NotInf{{$}}
; CHECK-DAG: OpDecorate [[NSZ:%[0-9]+]] FPFastMathMode NSZ{{$}}
; CHECK-DAG: OpDecorate [[ARCP:%[0-9]+]] FPFastMathMode AllowRecip{{$}}
; CHECK-DAG: OpDecorate [[FAST:%[0-9]+]] FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|Fast{{$}}
; CHECK-DAG: OpDecorate [[BOTH:%[0-9]+]] FPFastMathMode NotNaN|NotInf{{$}}
; CHECK-DAG: OpDecorate [[WIDE:%[0-9]+]] FPFastMathMode NSZ|AllowRecip{{$}}
; CHECK:      [[STRICT:%[0-9]+]] = OpFAdd %float %a %b
; CHECK-NEXT: [[NNAN]] = OpFSub %float [[STRICT]]
; CHECK-NEXT: [[NINF]] = OpFMul
; CHECK-NEXT: [[NSZ]] = OpFAdd
; CHECK-NEXT: [[ARCP]] = OpFDiv
; CHECK-NEXT: [[FAST]] = OpFMul
; CHECK-NEXT: [[BOTH]] = OpFRem
; CHECK-NEXT: OpFAdd
; CHECK:      [[WIDE]] = OpFDiv %double
target triple = "spir64"

define spir_kernel void @modes(float %a, float %b, double %c, ptr addrspace(1) %out) {
  %strict = fadd float %a, %b
  %nnan = fsub nnan float %strict, %a
  %ninf = fmul ninf float %nnan, %b
  %nsz = fadd nsz float %ninf, %a
  %arcp = fdiv arcp float %nsz, %b
  %fast = fmul fast float %arcp, %a
  %both = frem nnan ninf float %fast, %b
  %reassociated = fadd reassoc float %both, %a
  %widened = fpext float %reassociated to double
  %wide = fdiv nsz arcp double %widened, %c
  store double %wide, ptr addrspace(1) %out
  ret void
}
