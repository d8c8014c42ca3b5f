/** What a file holds: text, a document or a picture. See docs/judge.md. */
@NullMarked
package dev.assay.document;

import org.jspecify.annotations.NullMarked;
