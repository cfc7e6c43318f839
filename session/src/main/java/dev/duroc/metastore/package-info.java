/** A Hive metastore as a catalog: its client, its tables, and the SerDes of their text. */
@NullMarked
package dev.duroc.metastore;

import org.jspecify.annotations.NullMarked;
