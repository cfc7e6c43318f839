package dev.duroc.udf.store;

import dev.duroc.storage.fs.FilePath;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * What a storer is to write.
 *
 * @param folder where one that {@linkplain dev.duroc.udf.UserCode#writesFolder writes a folder} is
 *     to make it, in place of its location
 * @param reducers whether Pig would write from reducers, which shows in the names of the files
 * @param parts how many parts there are at least; if several, each row ends with the number of its
 *     own
 * @param hasSchema false if each row is one tuple
 */
public record StoreJob(@Nullable FilePath folder, boolean reducers, int parts, boolean hasSchema)
    implements Serializable {}
