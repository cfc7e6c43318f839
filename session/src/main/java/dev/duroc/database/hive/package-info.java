/** The statements that change a Hive metastore and the files of its tables. */
@NullMarked
package dev.duroc.database.hive;

import org.jspecify.annotations.NullMarked;
