/** HTTP, and the model APIs through LangChain4j. Every exchange is handed back whole. */
@NullMarked
package dev.assay.provider;

import org.jspecify.annotations.NullMarked;
