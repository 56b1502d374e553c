#include "tools/build/channel.h"

#include <errno.h>
#include <sys/socket.h>

bool send_message(int socket, Message message) {
    uint32_t header[] = {message.kind, message.number, message.value, message.body.count};
    struct iovec parts[] = {{header, sizeof header}, {message.body.items, message.body.count}};
    while (parts[0].iov_len || parts[1].iov_len) {
        ssize_t sent =
            sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = COUNT_OF(parts)}, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        for (size_t i = 0; i < COUNT_OF(parts) && sent > 0; i++) {
            size_t taken = (size_t)sent < parts[i].iov_len ? (size_t)sent : parts[i].iov_len;
            parts[i] = (struct iovec){(char *)parts[i].iov_base + taken, parts[i].iov_len - taken};
            sent -= (ssize_t)taken;
        }
    }
    return true;
}

static bool receive(int socket, void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        ssize_t got = recv(socket, (char *)data + done, size - done, MSG_WAITALL);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got < 0 ? 0 : (size_t)got;
    }
    return true;
}

bool receive_message(Arena *arena, int socket, Message *message) {
    uint32_t header[4];
    if (!receive(socket, header, sizeof header))
        return false;
    *message =
        (Message){header[0], header[1], header[2], {arena_alloc(arena, (size_t)header[3] + 1), header[3]}};
    return receive(socket, message->body.items, message->body.count);
}
