#pragma once

#include "extract/parse/package.h"
#include "extract/parse/storage.h"

/*
 * The parsers. Each adds what it finds to the parse and notes there what it could not read.
 * They may crash or hang on hostile input, so they run only in the sandbox.
 */

/* Loads, for the life of the process, all that the parsers need from disk. Call it once. */
struct detector *formats_prepare(GError **error);

/* Tells a file's format from its content, and reads it. */
void file_read(struct parse *parse, struct span bytes);

/* The same for a file inside the one being read. name may be NULL. */
void file_read_inner(struct parse *parse, const char *name, struct span bytes);

/* Records a file that no parser knows. */
void file_pass_over(struct parse *parse, struct span bytes);

/* A NULL charset is one that the container does not state. */
void plain_read(struct parse *parse, struct span bytes, const char *charset);
void html_read(struct parse *parse, struct span bytes, const char *charset);

/* Returns false, having added nothing, if it is not well-formed. */
bool xml_file_read(struct parse *parse, struct span bytes);

void mail_read(struct parse *parse, struct span bytes);
void mbox_read(struct parse *parse, struct span bytes);
void rtf_read(struct parse *parse, struct span bytes);
void pdf_prepare(void);
void pdf_read(struct parse *parse, struct span bytes);

void zip_read(struct parse *parse, struct span bytes);
void epub_read(struct parse *parse, struct package *package);
void odf_read(struct parse *parse, struct package *package);
void odf_read_flat(struct parse *parse, struct span bytes);
/* Returns false if the package is no document, workbook or presentation. */
bool ooxml_read(struct parse *parse, struct package *package);

void ole_read(struct parse *parse, struct span bytes);
/* These read the embedded objects in children of the folder. */
void ole_read_child(struct parse *parse, storage *folder, const char *name);
void ole_read_children(struct parse *parse, storage *folder, const char *prefix);
/* Reads a file that the Object Packager has wrapped. */
void ole_read_packaged(struct parse *parse, struct span native);
void doc_read(struct parse *parse, storage *folder);
void msg_read(struct parse *parse, storage *folder);
void ppt_read(struct parse *parse, storage *folder);
void xls_read(struct parse *parse, storage *folder);

/* The same for the streams alone. table is the one that the document's header selects. */
void doc_read_streams(struct parse *parse, struct span document, struct span table);
void ppt_read_streams(struct parse *parse, struct span document, struct span current_user);
void xls_read_stream(struct parse *parse, struct span stream);
void rtf_read_compressed(struct parse *parse, struct span bytes);
