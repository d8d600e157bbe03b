/* The generic parameters of a type or a method, and their attributes. */
#include "format/metadata/flags.h"
#include "syntax/literal.h"
#include "syntax/phrase.h"
#include "text/dis/parts.h"

static Rows constraints_of(const Printer *printer, uint32_t parameter)
{
    return metadata_find(printer->metadata, CONSTRAINT_OWNER,
                         token_make(TABLE_GENERIC_PARAM, parameter));
}

static void print_generic_parameter(Printer *printer, uint32_t row)
{
    uint32_t flags = metadata_number(printer->metadata, GENERIC_PARAM_FLAGS, row);
    print(printer, flags & GENERIC_COVARIANT ? "+ " : "");
    print(printer, flags & GENERIC_CONTRAVARIANT ? "- " : "");
    spell_all_flags(printer->text, PHRASES_GENERIC,
                    flags & ~(uint32_t)(GENERIC_COVARIANT | GENERIC_CONTRAVARIANT));
    Rows constraints = constraints_of(printer, row);
    for (uint32_t i = 0; i < rows_count(constraints); i++) {
        print(printer, i ? ", " : "(");
        print_token(printer,
                    metadata_token(printer->metadata, CONSTRAINT_TYPE, rows_at(constraints, i)));
    }
    print(printer, rows_count(constraints) ? ") " : "");
    speller_name(&printer->speller, printer->text,
                 metadata_string(printer->metadata, GENERIC_PARAM_NAME, row));
}

void print_generic_parameters(Printer *printer, Token owner)
{
    Rows parameters = metadata_find(printer->metadata, GENERIC_PARAM_OWNER, owner);
    for (uint32_t i = 0; i < rows_count(parameters); i++) {
        print(printer, i ? "," : "<");
        print_generic_parameter(printer, rows_at(parameters, i));
    }
    print(printer, rows_count(parameters) ? ">" : "");
}

/* In brackets, generic parameters count from 1. */
static void start_param_line(Printer *printer, const char *directive, Rows parameters,
                             uint32_t number)
{
    start_line(printer, directive);
    Span name = generic_parameter_name(printer->metadata, parameters, number);
    if (name.size)
        speller_name(&printer->speller, printer->text, name);
    else
        buffer_format(printer->text, "[%u]", number + 1);
}

static void print_indented_annotations(Printer *printer, Token owner)
{
    end_line(printer);
    printer->indent++;
    print_annotations(printer, owner);
    printer->indent--;
}

void print_generic_attributes(Printer *printer, Token owner)
{
    Rows parameters = metadata_find(printer->metadata, GENERIC_PARAM_OWNER, owner);
    for (uint32_t i = 0; i < rows_count(parameters); i++) {
        Token parameter = token_make(TABLE_GENERIC_PARAM, rows_at(parameters, i));
        /* The 16-bit column can wrap: ilasm allows more parameters than that, to test the
         * loader. */
        uint32_t number =
            metadata_number(printer->metadata, GENERIC_PARAM_NUMBER, token_row(parameter));
        bool is_misnumbered = number != (uint16_t)i;
        if (is_misnumbered || has_annotations(printer, parameter)) {
            start_param_line(printer, ".param type ", parameters, i);
            print_indented_annotations(printer, parameter);
        }
        if (is_misnumbered)
            print_cell_note(printer, GENERIC_PARAM_NUMBER, number);
        ROWS_EACH (constraint, constraints_of(printer, token_row(parameter))) {
            if (!has_annotations(printer, token_make(TABLE_CONSTRAINT, constraint)))
                continue;
            start_param_line(printer, ".param constraint ", parameters, i);
            print(printer, ", ");
            print_token(printer, metadata_token(printer->metadata, CONSTRAINT_TYPE, constraint));
            print_indented_annotations(printer, token_make(TABLE_CONSTRAINT, constraint));
        }
    }
}
