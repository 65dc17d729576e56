package org.hpcsite.store.bundle;

import org.hpcsite.files.VersionedFile;
import org.hpcsite.store.SourceIdentity;

/**
 * What a bundle was made from.
 *
 * @param plugin the plugin's group, name and version
 */
public record BundleManifest(String name, String version, SourceIdentity source, String plugin) {
  public static final VersionedFile<BundleManifest> FILE =
      new VersionedFile<>("bundle", 1, BundleManifest.class, "Unpack the archive again.");
}
