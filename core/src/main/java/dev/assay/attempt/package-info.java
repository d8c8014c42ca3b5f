/** What happened when an agent ran, apart from how good it was. */
@NullMarked
package dev.assay.attempt;

import org.jspecify.annotations.NullMarked;
