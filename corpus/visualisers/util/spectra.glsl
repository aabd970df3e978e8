#request uniform "audio_l" left
#request transform left "fft"
uniform sampler1D left;

#request uniform "audio_r" right
#request transform right "fft"
uniform sampler1D right;
