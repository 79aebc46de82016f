/* Compiled by the build, once for each dimension: embeds the fatbin at the path WEIR_GPU_CODE in the plugin. */
#if WEIR_DIMENSION == 2
#define WEIR_GPU_LABEL "weir_gpu_code_2"
#else
#define WEIR_GPU_LABEL "weir_gpu_code_3"
#endif

__asm__(".pushsection .rodata\n"
        ".balign 16\n"
        ".hidden " WEIR_GPU_LABEL "\n"
        ".globl " WEIR_GPU_LABEL "\n" WEIR_GPU_LABEL ":\n"
        ".incbin \"" WEIR_GPU_CODE "\"\n"
        ".popsection");
