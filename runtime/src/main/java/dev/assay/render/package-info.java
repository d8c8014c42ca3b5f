/** Writes results as text, JSON, Markdown, JUnit XML and the HTML page. */
@NullMarked
package dev.assay.render;

import org.jspecify.annotations.NullMarked;
