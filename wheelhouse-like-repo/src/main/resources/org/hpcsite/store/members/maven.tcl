#%Module1.0
module-whatis "Apache Maven, for building against this store: mvn -o -s ROOT/settings.xml"

set root [file dirname [file dirname [file dirname [file normalize $ModulesCurrentModulefile]]]]
prepend-path PATH $root/tools/bin
