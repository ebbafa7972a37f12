// What ImGui's back end and SDL refer to, but the viewer never uses. The real ones would bring SDL's gamepad drivers,
// and a wrapper for every function of WebGL, into the download.
#include <SDL.h>

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter): SDL chose these names.
extern "C" {
int SDL_NumJoysticks() { return 0; }
SDL_bool SDL_IsGameController(int) { return SDL_FALSE; }
SDL_GameController* SDL_GameControllerOpen(int) { return nullptr; }
void SDL_GameControllerClose(SDL_GameController*) {}
Uint8 SDL_GameControllerGetButton(SDL_GameController*, SDL_GameControllerButton) { return 0; }
Sint16 SDL_GameControllerGetAxis(SDL_GameController*, SDL_GameControllerAxis) { return 0; }
void* find_no_gl_function(const char*) { return nullptr; }
}
// NOLINTEND(readability-identifier-naming, readability-named-parameter)
