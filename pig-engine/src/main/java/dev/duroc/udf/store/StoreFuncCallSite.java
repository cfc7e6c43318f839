package dev.duroc.udf.store;

import com.google.common.collect.ImmutableList;
import dev.duroc.algebra.Plugin;
import dev.duroc.builtin.type.Schema;
import dev.duroc.udf.spec.CacheFile;
import dev.duroc.udf.spec.UdfSpec;
import org.jspecify.annotations.Nullable;

/**
 * A STORE by way of a StoreFunc.
 *
 * @param location as the storer has made it absolute
 * @param writesFolder whether the storer makes a folder there
 */
public record StoreFuncCallSite(
    UdfSpec spec,
    String location,
    boolean writesFolder,
    @Nullable Schema schema,
    ImmutableList<CacheFile> files)
    implements Plugin {}
