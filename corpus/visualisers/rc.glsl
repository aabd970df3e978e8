/* Settings for all the modules of this folder. */
#request mod spectrum
#request setopacity "native"
#request setbufsize 4096
#request setsamplerate 22050
#request setsamplesize 1024
