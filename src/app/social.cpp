#include "app/social.hpp"

namespace karst {

void Social::tell(const Signal& signal) {
    if (multiplayer_ != nullptr) return void(multiplayer_->tell(signal, Answer::predicted));
    std::visit([&](const auto& own) { show({"", own}); }, signal);
}

void Social::receive(double seconds) {
    if (multiplayer_ == nullptr) return;
    for (const News& news : multiplayer_->update(seconds)) show(news);
}

void Social::advance(double seconds, const Presence& own) {
    if (multiplayer_ != nullptr) multiplayer_->show(own);
    for (const Vec3 feet : avatars_.advance(friends(), seconds)) sounds_.add_footfall(feet);
}

std::vector<Friend> Social::friends() const {
    std::vector<Friend> all =
        multiplayer_ != nullptr ? multiplayer_->friends() : std::vector<Friend>();
    for (Friend& one : all) one.is_speaking = voice_.is_speaking(one.name);
    return all;
}

void Social::show(const News& news) {
    const Vec3 eye = sounds_.listener().head.position;
    if (const auto* notice = std::get_if<Notice>(&news.what)) {
        messages_.chat_log().add("", notice->text);
    } else if (const auto* chat = std::get_if<Chat>(&news.what)) {
        messages_.chat_log().add(news.who, chat->text);
        sounds_.add({Sound::ping, {}, 0.4, 1.3});
    } else if (const auto* pointing = std::get_if<Pointing>(&news.what)) {
        avatars_.point(news.who, pointing->position);
        // From that direction, however far off it is.
        const double metres = glm::distance(eye, pointing->position);
        sounds_.add({Sound::ping, glm::mix(eye, pointing->position, 3 / std::max(metres, 3.0))});
    } else if (const auto* flare = std::get_if<FlareThrow>(&news.what)) {
        effects_.add_flare(*flare, eye);
        if (flare->velocity != Vec3(0)) sounds_.add({Sound::flare, flare->from});
    } else if (std::holds_alternative<Find>(news.what)) {
        messages_.chat_log().add("", news.who + " found treasure");
    } else {
        sounds_.add_edit(std::get<Edit>(news.what));
    }
}

}  // namespace karst
