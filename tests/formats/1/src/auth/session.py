def log_in(session, user):
    session.rotate_id()
    session.user = user
