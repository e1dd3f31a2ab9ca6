#include "plan/outline.h"

void fcl_include(const fcl_outline *o, const char *file)
{
    fcl_text_printf(o->text, "#include \"%s\"\n", file);
}

void fcl_define(const fcl_outline *o, const char *name, const char *value)
{
    if (value)
        fcl_text_printf(o->text, "#define %s %s\n", name, value);
    else
        fcl_text_printf(o->text, "#undef %s\n", name);
}

void fcl_define_number(const fcl_outline *o, const char *name, int value)
{
    if (value >= 0)
        fcl_text_printf(o->text, "#define %s %d\n", name, value);
    else
        fcl_define(o, name, NULL);
}

void fcl_define_list(const fcl_outline *o, const char *name, int count)
{
    fcl_text_printf(o->text, "#define %s(X)", name);
    for (int i = 0; i < count; i++)
        fcl_text_printf(o->text, " X(%d)", i);
    fcl_text_add(o->text, "\n");
}
