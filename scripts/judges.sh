# shellcheck shell=bash
# Source this to give the tests a Vulkan driver, an OpenCL driver and a spirv-val that are newer than
# Debian 12's. They come from conda-forge where micromamba exists; otherwise their tests are skipped.

judges=${XDG_CACHE_HOME:-$HOME/.cache}/kiln/judges

# Each has an environment of its own: beside lavapipe, PoCL would resolve to a version without SPIR-V.
install_judge() {
    local folder=$judges/$1
    shift
    [[ -f $folder/complete ]] && return
    command -v micromamba >/dev/null && micromamba create -q -y -p "$folder" -c conda-forge "$@" && touch "$folder/complete"
}

if [[ -z ${VK_ICD_FILENAMES:-} ]] && install_judge vulkan 'mesa-lavapipe>=26' 'spirv-tools>=2026'; then
    VK_ICD_FILENAMES=$(echo "$judges"/vulkan/share/vulkan/icd.d/lvp_icd*.json)
    mkdir -p "$judges/bin"
    ln -sf "$judges"/vulkan/bin/spirv-{val,dis,as} "$judges/bin"
    export VK_ICD_FILENAMES PATH=$judges/bin:$PATH
fi
if [[ -z ${OCL_ICD_VENDORS:-} ]] && install_judge opencl 'pocl-cpu>=6' pocl-core; then
    export OCL_ICD_VENDORS=$judges/opencl/etc/OpenCL/vendors
fi
