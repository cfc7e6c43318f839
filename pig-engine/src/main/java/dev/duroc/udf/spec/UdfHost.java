package dev.duroc.udf.spec;

import dev.duroc.storage.AccessControl;
import dev.duroc.storage.Storage;
import dev.duroc.storage.fs.FilePath;
import java.io.File;
import java.io.OutputStream;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * The resources that a session provides to the user code that it runs.
 *
 * @param localDirectory the base of relative paths to jars and scripts
 * @param directory the current base of relative paths to data
 * @param siteFiles Hadoop's configuration files
 * @param settings a copy of the current settings
 * @param errors receives what a Python function prints
 * @param pathMapping maps a path on the session's own machine to its location on this one
 */
public record UdfHost(
    AccessControl accessControl,
    Storage storage,
    FilePath localDirectory,
    Supplier<FilePath> directory,
    Map<String, String> environment,
    List<File> siteFiles,
    Supplier<Map<String, String>> settings,
    OutputStream errors,
    UnaryOperator<FilePath> pathMapping) {}
