# Dumps the classes that a solve loads into an archive, which halves the start-up time. The archive
# is optional: a prefix with no jars yet, or a device build on a node with no device, goes without.
get_filename_component(tree "$ENV{DESTDIR}${CMAKE_INSTALL_PREFIX}" REALPATH)
if(EXISTS "${tree}/lib/java/percola.jar")
  set(classes "${tree}/lib/percola.classlist")
  file(REMOVE "${tree}/lib/percola.jsa")
  # An install inside a job step must not take the step for its launcher.
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env PERCOLA_MPI=off
      "PERCOLA_JAVA_OPTIONS=-Xshare:off -XX:DumpLoadedClassList=percola.classlist"
      "${tree}/bin/percola" permeability --case smoke --threads 1 --json /dev/null
    WORKING_DIRECTORY "${tree}/lib" OUTPUT_QUIET ERROR_QUIET)
  execute_process(
    COMMAND "${CMAKE_COMMAND}" -E env
      "PERCOLA_JAVA_OPTIONS=-Xshare:dump -XX:SharedClassListFile=percola.classlist"
      "${tree}/bin/percola"
    WORKING_DIRECTORY "${tree}/lib" OUTPUT_QUIET ERROR_QUIET RESULT_VARIABLE status)
  file(REMOVE "${classes}")
  if(status EQUAL 0)
    message(STATUS "Installing: ${tree}/lib/percola.jsa")
  else()
    file(REMOVE "${tree}/lib/percola.jsa")
    message(STATUS "No class archive could be made: percola will start more slowly")
  endif()
endif()
