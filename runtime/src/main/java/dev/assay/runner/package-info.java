/** The contract between the engine and an agent: a launcher and a parser. */
@NullMarked
package dev.assay.runner;

import org.jspecify.annotations.NullMarked;
