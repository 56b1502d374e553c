"""An option, a command, and what the option makes it show; see options.py. ` @ ` marks its place, if that is not the end."""
DATA = "compile data.hlsl -T cs_6_2"
DXIL, SPIRV, IR = f"{DATA} -t dxil", f"{DATA} -t spirv -S", f"{DATA} -t llvm"
INSPECTED = " @ -o out && kiln inspect out"
REFLECTED = " -o /dev/null --reflect -"
VERTEX, PIXEL = (f"compile raster.hlsl -T {stage}_6_0 -E {stage}" for stage in ["vs", "ps"])
HEAPS = "compile heaps.hlsl -T cs_6_6 -t spirv -S"
LIBRARY = "compile library.hlsl -T lib_6_6 -t dxil -S"
ROOT = "compile data.hlsl -t dxil -T rootsig_1_1 -E ROOT -o root"
KERNEL = "compile kernel.cl -E scale"
RUN = (
    "run data.hlsl --global 1 --arg Turn=1,2,3,4 --arg Gain=2 --arg In=uint:0x3f800000,0x40000000,0x40400000,0x40800000"
)
RUN += " --arg Table=5 --arg Out=zeros:4"
RUN_KERNEL = "run kernel.cl -E scale --global 1 --arg data=2,3 --arg spare=local:4 --print data"
BUILD = "build set.cfg -t dxil -o built"


def binding(name, number, set=0):
    return rf"%{name} DescriptorSet {set}\s+OpDecorate %{name} Binding {number}\n"


# fmt: off
EFFECTS = [
    ("-t spirv", f"{DATA} -S", "OpEntryPoint"),
    ("-spirv", "dxc data.hlsl -T cs_6_0", "OpEntryPoint"),
    ("-o named.bin", DXIL, "file named.bin\nDXBC"),
    ("-x cl", "compile kernel.txt -t llvm", "spir_kernel"),
    ("-E ps", "compile raster.hlsl -T ps_6_0 -t spirv -S", 'Fragment %ps "ps"'),
    ("-D WORD=chosen", f"{DATA} -P -t dxil", "static int chosen"),
    ("-U WORD", f"{DATA} -P -t dxil -D WORD=chosen", "static int WORD"),
    ("-I folder", f"{DATA} -P -t dxil -D INCLUDES", "static int from_folder;"),
    ("-S", DXIL, r"define void @main\(\)"),
    ("-P", DXIL, r"\[numthreads"),
    ("-O0", SPIRV, "OpVariable %_ptr_Function_float Function"),
    ("-Og", SPIRV, "%scaled = OpVariable"),
    *((level, f"{SPIRV} -O0", "!OpVariable %_ptr_Function_float") for level in ["-O1", "-O2", "-O3", "-Os"]),
    ("-g", SPIRV, "OpLine"),
    ("-Qstrip_debug", SPIRV, "!OpName"),
    ("-Vd", f"{DXIL} -D THREADS=2000", "status 0"),
    ("--keep-unused", DXIL + REFLECTED, '"name": "Unused"'),
    ("-w", f"{DXIL} -D WARNS", "!warning"),
    ("-WX", f"{DXIL} -D WARNS", "status 1"),
    ("-Wno-conversion", f"{DXIL} -D WARNS", "!warning"),
    ("--help", DXIL, "usage: kiln compile"),
    ("--version", DXIL, r"status 0\nkiln \d+\.\d+"),

    ("-Fh out.h", DXIL, r"file out.h\n.*g_main\[\]"),
    ("-Vn code", f"{DXIL} -Fh out.h", r" code\[\]"),
    ("-Fc out.txt", DXIL, "file out.txt\n.*define void @main"),
    ("-Fe out.txt", f"{DXIL} -D WARNS", "file out.txt\n.*warning"),
    ("-Fd out.pdb", f"{DXIL} -Zi", "file out.pdb\nMicrosoft C/C"),
    ("-Fre out.part", DXIL, "file out.part\nDXBC.*STAT"),
    ("-Frs out.root", f"{DXIL} -rootsig-define ROOT", "file out.root\nDXBC.*RTS0"),
    ("-Fi out.text", "dxc data.hlsl -P", "file out.text\n.*numthreads"),
    ("-M", DXIL, "!DXBC"),
    ("-MD", DXIL, r"data.dxil: \\\s+data.hlsl"),
    ("-MF out.deps", f"{DXIL} -MD", "file out.deps\ndata.dxil:"),
    ("-MT goal", f"{DXIL} -MD", "\ngoal: "),
    ("-H", f"{DXIL} -D INCLUDES -I folder", r"; Opening file \[folder/included.hlsli\], stack top \[0\]"),
    ("--ninja-deps", DXIL, "Note: including file: data.hlsl"),
    ("--reflect out.json", DXIL, 'file out.json\n.*"name": "Out"'),
    ("--reflect-header out.h", DXIL, "out_Out_REGISTER"),
    ("-dumpbin", f"{DXIL} -o out && kiln dxc out -spirv", "define void @main"),

    ("-link", "dxc library.hlsl -T lib_6_6 -Fo lib && kiln dxc 'lib;lib' -T lib_6_6", "is defined in lib too"),
    ("--link library.hlsl", LIBRARY, "is defined in library.hlsl too"),

    ("-Fsh out.hash", DXIL, "file out.hash\n\0\0\0\0.{16}$"),
    ("-setrootsignature root", f"{ROOT} && kiln {DXIL} @ -o out && rm root", "file out\nDXBC.*RTS0"),
    ("-extractrootsignature", f"{DXIL} -rootsig-define ROOT", "!PSV0"),
    ("-verifyrootsignature root", f"{ROOT} && kiln {DXIL}", "verification succeeded"),
    ("-setprivate kernel.cl", DXIL, "PRIV.*kernel void"),
    ("-getprivate out.data", f"{DXIL} -setprivate kernel.cl", "file out.data\n.*kernel void"),
    ("-Qstrip_priv", f"{DXIL} -setprivate kernel.cl -o out && kiln dxc -dumpbin out -Fo out", "!PRIV"),
    ("-Qpdb_in_private", f"{DXIL} -Zi", "PRIV....Microsoft C/C"),
    ("-Qkeep_reflect_in_dxil", f"{DXIL} -S", '"Gain"'),
    ("-Qstrip_reflect_from_dxil", f"{DXIL} -S -Qkeep_reflect_in_dxil", '!"Gain"'),
    ("-recompile", f"{DXIL} -Zi -o /dev/null -Fd out.pdb && kiln dxc out.pdb", "define void @main"),

    ("-T cs_6_5", "compile data.hlsl -t dxil -S", r'"cs", i32 6, i32 5'),
    ("-HV 2018", f"{DATA} -P -t dxil", "version = 2018"),
    ("-enable-16bit-types", SPIRV, "OpCapability Float16"),
    ("-Zpr", DXIL + REFLECTED, '"row_stride": 16'),
    ("-Zpc", f"{DXIL} -Zpr{REFLECTED}", '"column_stride": 16'),
    ("-precise-output sv_position", f"{VERTEX} -t dxil -S -D SCALES", "fmul float"),
    ("-Gis", f"{DXIL} -S", "! fast "),
    ("-Gec", f"{DXIL} -D WRITES_GLOBAL", "status 0"),
    ("-flegacy-resource-reservation", DXIL + INSPECTED, r"In +[^\n]* t1 "),
    ("-flegacy-macro-expansion", f"{DATA} -P -t dxil", "pasted_7"),
    ("-ignore-line-directives", f"{DXIL} -D WARNS", r"data\.hlsl:\d+:\d+: warning"),
    ("-Gfp", f"{DXIL} -S", '"dx.controlflow.hints", i32 1'),
    ("-Gfa", f"{DXIL} -S", '"dx.controlflow.hints", i32 2'),
    ("-denorm ftz", f"{DXIL} -S", '"fp32-denorm-mode"="ftz"'),
    ("-all-resources-bound", f"{DXIL} -S", "i32 0, i64 272,"),
    ("-res-may-alias", "compile data.hlsl -T cs_6_7 -t dxil -S", "i32 0, i64 16,"),
    ("-auto-binding-space 5", DXIL + REFLECTED, '"space": 5'),
    ("-pack-optimized", f"{VERTEX} -t dxil{REFLECTED}", r'"semantic": "ZULU"[^}]*"column": 3'),
    ("-pack-prefix-stable", f"{VERTEX} -t dxil{REFLECTED} -pack-optimized", r'!"semantic": "ZULU"[^}]*"column": 3'),
    ("-validator-version 1.6", f"{DXIL} -S", r"\{i32 1, i32 6\}"),
    ("-import-binding-table bindings.csv", DXIL + REFLECTED, r'"register": 9,\s+"space": 5'),
    ("-binding-table-define BINDINGS", DXIL + REFLECTED, r'"register": 9,\s+"space": 5'),
    ("-rootsig-define ROOT", DXIL, "RTS0"),
    ("-force-rootsig-ver rootsig_1_0", f"{DXIL} -rootsig-define ROOT", "RTS0....\x01\x00\x00\x00"),
    ("-default-linkage external", LIBRARY, "define [^\n]*unmarked"),
    ("-export-shaders-only", LIBRARY, "!define [^\n]*exported"),
    ("-exports Missed", LIBRARY, "!define [^\n]*exported"),
    ("-enable-payload-qualifiers", LIBRARY, "dx.dxrPayloadAnnotations"),
    ("-disable-payload-qualifiers", LIBRARY.replace("6_6", "6_7"), "!dx.dxrPayloadAnnotations"),
    ("-Qstrip_reflect", DXIL, "!STAT"),
    ("-Qstrip_rootsignature", f"{DXIL} -rootsig-define ROOT", "!RTS0"),
    ("-Zs", DXIL, "^(?!.*ILDB).*ILDN"),
    ("-Zss", f"{DXIL} -Zi", "HASH....\x01"),
    ("-Zsb", f"{DXIL} -Zi -Zss", "HASH....\x00"),
    ("-encoding utf16", DXIL, "status 2\n.*expected one of utf8"),
    ("-Qembed_debug", f"{DXIL} -Zi -Fd out.pdb", "ILDB.*file out.pdb"),

    ("-fspv-target-env=vulkan1.2", SPIRV, "Version: 1.5"),
    ("-fspv-extension=SPV_KHR_multiview", HEAPS, "status 1\n.*SPV_EXT_descriptor_indexing"),
    ("-fspv-entrypoint-name=renamed", SPIRV, 'GLCompute %\\w+ "renamed"'),
    ("-fspv-preserve-bindings", SPIRV, "%Unused = OpVariable"),
    ("-fspv-preserve-interface", f"{PIXEL} -t spirv -S", "ALPHA = OpVariable"),
    ("-fspv-reflect", f"{PIXEL} -t spirv -S", 'UserSemantic "ZULU"'),
    ("-fspv-debug=line", SPIRV, "OpLine"),
    ("-fspv-enable-maximal-reconvergence", f"{DATA} -t spirv", "SPV_KHR_maximal_reconvergence"),
    ("-fspv-use-legacy-buffer-matrix-order", f"{SPIRV} -D READS_MATRIX", r"OpAccessChain \S+ %In %\w+_0 %uint_1\n"),
    ("-fspv-use-vulkan-memory-model", SPIRV, "OpMemoryModel Logical Vulkan"),
    ("-fspv-flatten-resource-arrays", "compile arrays.hlsl -T cs_6_0 -t spirv -S", binding("Maps_1_", 1)),
    ("-fspv-use-unknown-image-format", HEAPS, "!Rgba32f"),
    ("-fvk-use-dx-layout", f"{SPIRV} -D LAYOUTS", "Offset 36\n"),
    ("-fvk-use-gl-layout", f"{SPIRV} -D LAYOUTS", "!Offset 4\n"),
    ("-fvk-use-scalar-layout", f"{SPIRV} -D LAYOUTS", "Offset 20\n"),
    ("-fvk-b-shift 10 0", SPIRV, binding("Constants", 13)),
    ("-fvk-t-shift 10 0", SPIRV, binding("Table", 14)),
    ("-fvk-s-shift 10 0", HEAPS, binding("Bound", 15)),
    ("-fvk-u-shift 10 all", SPIRV, binding("Out", 12)),
    ("-fvk-auto-shift-bindings", f"{SPIRV} -fvk-t-shift 10 0", binding("In", 11)),
    ("-fvk-bind-register s5 0 7 3", HEAPS, binding("Bound", 7, 3)),
    ("-fvk-bind-globals 7 3", SPIRV, binding("_Globals", 7, 3)),
    ("-fvk-bind-resource-heap 7 3", HEAPS, binding(r"ResourceDescriptorHeap\w*", 7, 3)),
    ("-fvk-bind-sampler-heap 7 3", HEAPS, binding(r"SamplerDescriptorHeap\w*", 7, 3)),
    ("-fvk-bind-counter-heap 7 3", HEAPS, binding(r"counter\w*", 7, 3)),
    ("-fvk-invert-y", f"{VERTEX} -t spirv -S", "OpFNegate|%float_n0_25"),
    ("-fvk-use-dx-position-w", f"{PIXEL} -t spirv -S", "OpFDiv %float %float_1"),
    ("-fvk-support-nonzero-base-instance", f"{VERTEX} -t spirv -S", "BuiltIn BaseInstance.*OpISub"),
    ("-fvk-support-nonzero-base-vertex", f"{VERTEX} -t spirv -S", "BuiltIn BaseVertex.*OpISub"),
    ("-fvk-stage-io-order=alpha", f"{VERTEX} -t spirv -S", "ALPHA Location 0"),

    ("-cl-std=CL2.0", f"{KERNEL} -t llvm -P", "version = 200"),
    ("--local 4,2", f"{KERNEL} -t spirv -S", "LocalSize 4 2 1"),
    ("--local-arg spare=64", f"{KERNEL} -t dxil -S --local 1", r"\[16 x float\]"),

    ("-mcpu=gfx900", f"{KERNEL} -t amdgpu -S", "amdhsa--gfx900"),
    ("-mwavefrontsize64", f"{KERNEL} -t amdgpu -S", "wavefront_size: 64"),
    ("-mno-wavefrontsize64", f"{KERNEL} -t amdgpu -S -mwavefrontsize64", "wavefront_size: 32"),
    ("-mcumode", f"{KERNEL} -t amdgpu -S", "amdhsa_workgroup_processor_mode 0"),
    ("--check-bounds", f"{RUN_KERNEL} -D INDEX=2 --no-check-bounds", "status 1\n.*'data'"),
    ("--no-check-bounds", f"{RUN_KERNEL} -D INDEX=2", "status 0"),

    ("--through dxil", f"{RUN} -D THREADS=2000".replace("--global 1", "--global 2000"), "status 1"),
    ("--global 3", RUN_KERNEL + " -D 'INDEX=get_global_id(0)'", "status 1\n.*'data'"),
    ("--arg Gain=3", f"{RUN} --print Out".replace(" --arg Gain=2", ""), "status 0\n2 15 "),
    ("--print Out", RUN, "status 0\n2 10 "),
    ("--save Out=out.npy", RUN, "file out.npy\n.NUMPY"),
    ("--repeat 2", RUN, r"\d [mµu]?s"),

    ("--cache kept", BUILD, "file kept/"),
    ("--shader-model 6_1", f"{BUILD} -S", '"cs", i32 6, i32 1'),
    ("--shard 1/2", BUILD, "\n1 output"),
    ("--shadermake", BUILD, "NVSP"),
    ("--headers", f"{BUILD} --shadermake", r"file built/dxil/data\.dxil\.h"),
    ("--outputExt .bin", BUILD, r"file built/dxil/\S*\.bin"),
    ("--ninja build.ninja", BUILD, "file build.ninja\n.*rule "),
    ("--launcher remote", f"{BUILD} --ninja build.ninja", r"launcher = remote\n.*command = \$launcher"),
    ("--gather", f"{BUILD} --ninja build.ninja", "file built/index.json"),
    ("--json", f"{DXIL} && kiln inspect data.dxil", '"format": "dxil"'),
    ("--disassemble", f"{DXIL} && kiln inspect data.dxil", "define void @main"),

    ("--print-after-each", DXIL, "inline_all.*define void @main"),
    ("--time-passes", DXIL, r"ms[^\n]*inline_all|inline_all[^\n]* ms"),
]
# fmt: on

# Those that need a device or several runs. "-cl-" stands for each of OpenCL's that is not above.
TESTED_ELSEWHERE = {
    "--on": "job/devices.test",
    "--device": "job/devices.test",
    "--job": "job/compute.test",
    "--ulp": "job/devices.test",
    "--epsilon": "job/devices.test",
    "-j": "build/incremental.test",
    "--timeout": "build/timeout.test",
    "--reflection": "build/side_outputs.test",
    "--reflection-headers": "build/side_outputs.test",
    "--distcc": "build/distcc.test",
    "--fastbuild": "build/fastbuild.test",
    "--pack": "build/fastbuild.test",
    "--cache-size": "build/incremental.test",
    "--flatten": "build/shadermake_lines.test",
    "--sourceDir": "build/shadermake_lines.test",
    "--passes": "driver/passes.test",
    "--verify-each": "launch.py",
    "-cl-": "opencl/build_options.test",
}
