#include "app/errands.hpp"

#include "game/sentences.hpp"

namespace karst {

void Errands::advance() {
    for (; !queue_.empty(); queue_.pop_front()) {
        try {
            if (!pending_) pending_ = console_.start(queue_.front(), {}, Answer::polled);
            const std::optional<std::string> answer = pending_(false);
            if (!answer) return;
            messages_.announce(sentence_for(queue_.front(), *answer));
        } catch (const Error& error) {
            messages_.announce(error.what());
        }
        pending_ = nullptr;
    }
}

}  // namespace karst
