// A renderer of your own for Karst, in OpenGL 3.3: it streams to the horizon, culls and digs.
//
//   viewer [WORLD [METRES [HORIZON]]]
//
// WASD and the mouse move, Space jumps and F flies. The left button digs, the right one builds, Z
// undoes, T moves the sun and Esc quits.
#include <SDL.h>

#include <algorithm>
#include <cstdio>
#include <glm/gtc/matrix_transform.hpp>

#include "chunks.hpp"
#include "horizon.hpp"
#include "sky.hpp"

namespace {

karst::Point point(glm::dvec3 p) { return {p.x, p.y, p.z}; }

class Viewer {
public:
    Viewer(const char* name, const karst_view& view)
        : world_(name), body_(world_.spawn(&look_)), view_(view), chunks_(world_) {
        if (world_.sky(hour_).has_sky == 0 || view_.meshes < 64) view_.horizon = 0;
        viewer_ = world_.add_view(point(eye()), view_);
        glEnable(GL_CULL_FACE);
        glBlendFunc(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA);
    }

    /// Returns false to quit.
    bool handle(const SDL_Event& event) {
        const SDL_Keycode key = event.type == SDL_KEYDOWN ? event.key.keysym.sym : SDLK_UNKNOWN;
        if (key == SDLK_f) body_.flying = body_.flying == 0 ? 1 : 0;
        if (key == SDLK_z) world_.undo();
        if (key == SDLK_t) hour_ = std::fmod(hour_ + 1, 24);
        if (event.type == SDL_MOUSEMOTION)
            look_ = {look_[0] + 0.15 * event.motion.xrel,
                     std::clamp(look_[1] - 0.15 * event.motion.yrel, -89.0, 89.0)};
        if (event.type == SDL_MOUSEBUTTONDOWN) {
            if (const auto hit = world_.ray(point(eye()), point(forward()), 60))
                world_.sphere(point(eye() + forward() * hit->distance), 2.5,
                              event.button.button == SDL_BUTTON_LEFT ? std::uint32_t{KARST_AIR}
                                                                     : hit->material);
        }
        if (event.type != SDL_QUIT && key != SDLK_ESCAPE) return true;
        world_.save();
        return false;
    }

    void advance(double seconds) {
        const Uint8* keys = SDL_GetKeyboardState(nullptr);
        const double ahead = keys[SDL_SCANCODE_W] - keys[SDL_SCANCODE_S],
                     right = keys[SDL_SCANCODE_D] - keys[SDL_SCANCODE_A],
                     yaw = glm::radians(look_[0]);
        world_.move(body_,
                    {ahead * std::sin(yaw) + right * std::cos(yaw),
                     right * std::sin(yaw) - ahead * std::cos(yaw)},
                    keys[SDL_SCANCODE_LCTRL] * KARST_SPRINT |
                        keys[SDL_SCANCODE_SPACE] * KARST_JUMP |
                        keys[SDL_SCANCODE_LSHIFT] * KARST_DESCEND,
                    seconds);
        world_.tick(seconds);
        world_.move_viewer(viewer_, point(eye()), point(forward()));
        const karst::Changes changes = world_.poll_all();
        for (const karst_change& change : changes.meshes) chunks_.take(change);
        for (const karst_lod_change& change : changes.horizon) horizon_.take(change);
    }

    /// Returns a line for the window's title.
    std::string draw(int width, int height) {
        const glm::mat4 lens = glm::infinitePerspective(
            glm::radians(70.F), static_cast<float>(width) / static_cast<float>(height), 0.15F);
        const Frame frame{
            eye(), lens * glm::lookAt(glm::vec3(0), glm::vec3(forward()), glm::vec3(0, 1, 0)),
            view_, world_.sky(hour_)};
        glViewport(0, 0, width, height);
        glClear(GL_DEPTH_BUFFER_BIT);
        sky_.draw(frame);
        horizon_.draw(frame);
        const std::size_t drawn = chunks_.draw(frame);
        if (glGetError() != GL_NO_ERROR) throw std::runtime_error("OpenGL reports an error");
        return "Karst viewer: " + std::to_string(drawn) + " of " + std::to_string(chunks_.size()) +
               " chunks drawn; " + std::to_string(horizon_.size()) + " nodes of horizon" +
               (world_.wait(0) ? "" : ", loading");
    }

private:
    [[nodiscard]] glm::dvec3 eye() const {
        return {body_.feet[0], body_.feet[1] + 1.62, body_.feet[2]};
    }
    [[nodiscard]] glm::dvec3 forward() const {
        const double yaw = glm::radians(look_[0]), pitch = glm::radians(look_[1]);
        return {std::sin(yaw) * std::cos(pitch), std::sin(pitch), -std::cos(yaw) * std::cos(pitch)};
    }

    karst::World world_;
    std::array<double, 2> look_{};
    karst_body body_;
    karst_view view_;
    std::uint32_t viewer_ = 0;
    double hour_ = 9.5;
    Sky sky_;
    Horizon horizon_;
    Chunks chunks_;
};

void run(const char* name, const karst_view& view) {
    SDL_Init(SDL_INIT_VIDEO);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MAJOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_MINOR_VERSION, 3);
    SDL_GL_SetAttribute(SDL_GL_CONTEXT_PROFILE_MASK, SDL_GL_CONTEXT_PROFILE_CORE);
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    SDL_Window* window =
        SDL_CreateWindow("Karst viewer", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, 960, 540,
                         SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    if (window == nullptr || SDL_GL_CreateContext(window) == nullptr)
        throw std::runtime_error(SDL_GetError());
    SDL_GL_SetSwapInterval(1);
    SDL_SetRelativeMouseMode(SDL_TRUE);
    Viewer viewer(name, view);
    for (Uint64 last = SDL_GetTicks64();; SDL_GL_SwapWindow(window)) {
        for (SDL_Event event; SDL_PollEvent(&event) != 0;) {
            if (!viewer.handle(event)) return;
        }
        const Uint64 now = SDL_GetTicks64();
        viewer.advance(std::min(static_cast<double>(now - last) / 1000, 0.1));
        last = now;
        int width = 0, height = 0;
        SDL_GL_GetDrawableSize(window, &width, &height);
        SDL_SetWindowTitle(window, viewer.draw(width, height).c_str());
    }
}

}  // namespace

int main(int count, char** words) {
    try {
        karst_view view{};
        view.meshes = count > 2 ? std::stod(words[2]) : 192;
        view.horizon = count > 3 ? std::stod(words[3]) : 8192;
        run(count > 1 ? words[1] : "overworld", view);
        SDL_Quit();
        return 0;
    } catch (const std::exception& error) {
        std::fprintf(stderr, "%s\n", error.what());
        return 1;
    }
}
