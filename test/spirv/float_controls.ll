; RUN: kiln compile %s -t spirv -O0 -S | FileCheck %s --check-prefix=PLAIN
; RUN: kiln compile %s -t spirv -O0 -fspv-extension=SPV_KHR_float_controls2 -o %t
; RUN: kiln compile %s -t spirv -O0 -fspv-extension=SPV_KHR_float_controls2 -S | FileCheck %s
; RUN: %if recent-spirv-tools %{ %spirv-val --target-env vulkan1.3 %t && spirv-dis %t | FileCheck %s %}

; Only what may not be contracted is marked: all but the last three.
; PLAIN-COUNT-7: NoContraction
; PLAIN-NOT: NoContraction
; PLAIN-NOT: FPFastMathMode

; CHECK: OpCapability FloatControls2
; CHECK-NOT: NoContraction
; CHECK: FPFastMathMode None
; CHECK-NEXT: FPFastMathMode NotNaN{{$}}
; CHECK-NEXT: FPFastMathMode NotInf{{$}}
; CHECK-NEXT: FPFastMathMode NSZ{{$}}
; CHECK-NEXT: FPFastMathMode AllowRecip{{$}}
; CHECK-NEXT: FPFastMathMode NotNaN|NSZ{{$}}
; CHECK-NEXT: FPFastMathMode AllowReassoc{{$}}
; CHECK-NEXT: FPFastMathMode AllowContract{{$}}
; CHECK-NEXT: FPFastMathMode NotNaN|NotInf|NSZ|AllowRecip|AllowContract|AllowReassoc|AllowTransform{{$}}
; CHECK-NEXT: FPFastMathMode NotInf|AllowContract{{$}}

target triple = "spir64"

define spir_kernel void @flags(ptr addrspace(1) %out, float %a, float %b) {
  %1 = fadd float %a, %b
  %2 = fmul nnan float %1, %b
  %3 = fsub ninf float %2, %b
  %4 = fadd nsz float %3, %b
  %5 = fdiv arcp float %4, %b
  %6 = fmul nnan nsz float %5, %b
  %7 = fadd reassoc float %6, %b
  %8 = fmul contract float %7, %b
  %9 = fadd fast float %8, %b
  %wide = fpext fast float %9 to double
  %10 = fmul ninf contract double %wide, %wide
  store double %10, ptr addrspace(1) %out
  ret void
}
